"""Signing up, and signing devices in and out. `/me` changes running games too, so it is in `games.api.me`."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import links, profiles, rate_limits, tokens
from accounts.api import inputs, outputs
from accounts.api.authentication import device, signed_in
from perudo_api.common.api.clients import client_network
from perudo_api.common.api.fields import NoFields
from perudo_api.common.api.responses import PageQuery, page_of, page_response
from perudo_api.common.api.schema import schema_of
from perudo_api.common.api.views import PrivateView
from perudo_api.common.paging import Page, paginate


class OpenView(PrivateView):
    """It ignores `Authorization`, so that a client that still sends a revoked token can get a new one."""

    authentication_classes = ()
    permission_classes = ()


@extend_schema(tags=["accounts"])
class AccountsView(OpenView):
    @extend_schema("sign_up", request=inputs.NewAccount, responses={201: schema_of(outputs.AccountWithTokenJson)})
    def post(self, request: Request) -> Response:
        """Make an account, and sign in to it. A guest needs only `kind`."""
        given = inputs.NewAccount.read(request.data)
        rate_limits.count_request("sign_up", client_network(request))
        user, token = profiles.sign_up(device=_device_name(request), **given)
        body: outputs.AccountWithTokenJson = {**outputs.account_json(user), "token": token}
        return _uncached_response(body)


@extend_schema(tags=["accounts"])
class TokensView(OpenView):
    @extend_schema("sign_in", request=inputs.Credentials, responses={201: schema_of(outputs.IssuedTokenJson)})
    def post(self, request: Request) -> Response:
        """Get a token for this device."""
        given = inputs.Credentials.read(request.data)
        token = tokens.sign_in(network=client_network(request), device=_device_name(request), **given)
        return _uncached_response(outputs.IssuedTokenJson(token=token))


@extend_schema(tags=["accounts"])
class SignInLinksView(OpenView):
    @extend_schema("ask_for_sign_in_link", request=inputs.ResetRequest, responses={202: None})
    def post(self, request: Request) -> Response:
        """Mail a link to this address, if it is an account's verified one. The answer is the same either way."""
        links.mail_link_to(address=inputs.ResetRequest.read(request.data)["email"], purpose="signin")
        return Response(status=202)


@extend_schema(tags=["accounts"])
class TokenByLinkView(OpenView):
    @extend_schema("sign_in_by_link", request=inputs.LinkToken, responses={201: schema_of(outputs.IssuedTokenJson)})
    def post(self, request: Request) -> Response:
        """Get a token for this device, with the link from the mail. It works once."""
        token = links.sign_in_by_link(device=_device_name(request), **inputs.LinkToken.read(request.data))
        return _uncached_response(outputs.IssuedTokenJson(token=token))


@extend_schema(tags=["accounts"])
class CurrentTokenView(PrivateView):
    open_to_the_banned = True

    @extend_schema("sign_out", responses={204: None})
    def delete(self, request: Request) -> Response:
        """Sign this device out."""
        tokens.sign_out(token=device(request))
        return Response(status=204)


@extend_schema(tags=["accounts"])
class DevicesView(PrivateView):
    @extend_schema("list_devices", parameters=[PageQuery], responses=page_of(outputs.DeviceJson, "DevicePage"))
    def get(self, request: Request) -> Response:
        """List where you are signed in."""
        page = paginate(signed_in(request).tokens.all(), "-created_at", **PageQuery.read(request.query_params))
        devices = [outputs.device_json(token, device(request)) for token in page.items]
        return page_response(request, Page(devices, page.cursor))


@extend_schema(tags=["accounts"])
class DeviceView(PrivateView):
    @extend_schema("revoke_device", responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Sign a device out. Its streams and pushes end."""
        tokens.revoke(user=signed_in(request), public_id=id)
        return Response(status=204)


@extend_schema(tags=["accounts"])
class RegistrationView(PrivateView):
    @extend_schema("register", request=inputs.Registration, responses=schema_of(outputs.AccountJson))
    def post(self, request: Request) -> Response:
        """As a guest, become a full account. Your games and your token stay."""
        user = profiles.register(user=signed_in(request), **inputs.Registration.read(request.data))
        return Response(outputs.account_json(user))


@extend_schema(tags=["accounts"])
class PasswordView(PrivateView):
    @extend_schema("change_password", request=inputs.PasswordChange, responses={204: None})
    def post(self, request: Request) -> Response:
        """Change your password. Every other device is signed out."""
        profiles.change_password(token=device(request), **inputs.PasswordChange.read(request.data))
        return Response(status=204)


@extend_schema(tags=["live"])
class TicketsView(PrivateView):
    @extend_schema("get_ticket", request=None, responses={201: schema_of(outputs.TicketJson)})
    def post(self, request: Request) -> Response:
        """Get a `ticket` with which a browser's EventSource can open streams for the next minute."""
        NoFields.read(request.data)
        return _uncached_response(
            outputs.TicketJson(ticket=tokens.issue_ticket(device(request)), expires_in=tokens.TICKET_SECONDS)
        )


def _device_name(request: Request) -> str:
    return "".join(filter(str.isprintable, request.headers.get("User-Agent", "")[:200]))


def _uncached_response(body: object) -> Response:
    return Response(body, status=201, headers={"Cache-Control": "no-store"})
