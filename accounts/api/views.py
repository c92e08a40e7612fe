"""Signing up, in and out. `/me` changes running games too, so it is in `games.api.me`."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api import inputs, outputs
from accounts.api.authentication import device
from accounts.services.profiles import sign_up
from accounts.services.tokens import sign_in, sign_out
from perudo_api.common.api.views import PrivateView

_NO_STORE = {"Cache-Control": "no-store"}


class OpenView(PrivateView):
    """A client that still sends a dead token must be able to get a new one."""

    authentication_classes = ()
    permission_classes = ()


class AccountsView(OpenView):
    @extend_schema("sign_up", request=inputs.NewAccount, responses={201: outputs.AccountWithToken})
    def post(self, request: Request) -> Response:
        """Make an account, and sign in to it."""
        user, token = sign_up(**inputs.NewAccount.read(request.data))
        return Response(outputs.account_json(user) | {"token": token}, status=201, headers=_NO_STORE)


class TokensView(OpenView):
    @extend_schema("sign_in", request=inputs.Credentials, responses={201: outputs.IssuedToken}, tags=["accounts"])
    def post(self, request: Request) -> Response:
        """Get a token for this device."""
        return Response({"token": sign_in(**inputs.Credentials.read(request.data))}, status=201, headers=_NO_STORE)


class CurrentTokenView(PrivateView):
    @extend_schema("sign_out", responses={204: None}, tags=["accounts"])
    def delete(self, request: Request) -> Response:
        """Sign this device out."""
        sign_out(token=device(request))
        return Response(status=204)
