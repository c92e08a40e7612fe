"""Signing up, in and out, emailed links, and blocks. `/me` changes games too, so it is in `games.api.players`."""

from typing import TypedDict
from uuid import UUID

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import blocks, links, profiles, rate_limits, sign_up_retries, tokens
from accounts.api import cookies, inputs, outputs
from accounts.api.authentication import device, signed_in
from accounts.api.idempotency import read_key
from accounts.users import PublicUserJson, get_user_by_name_or_id, public_user_json
from perudo_api.common.api.clients import client_network
from perudo_api.common.api.fields import NoFields
from perudo_api.common.api.schema import schema_of
from perudo_api.common.api.views import PageQuery, PrivateView, newest_first_response, page_of

_SIGN_UP_KEY = OpenApiParameter(
    "Idempotency-Key",
    str,
    OpenApiParameter.HEADER,
    description="A random UUID. Until a token of the account is used, the same key and body get the same account.",
)


class OpenView(PrivateView):
    """It ignores `Authorization`, so that a client that still sends a revoked token can get a new one.

    So on a site that is by invitation it refuses everyone, unless it is `open_to_strangers`.
    """

    authentication_classes = ()
    permission_classes = ()


class AccountsView(OpenView):
    open_to_strangers = True

    @extend_schema(
        "sign_up",
        parameters=[_SIGN_UP_KEY],
        request=inputs.NewAccount,
        responses={201: schema_of(outputs.AccountWithTokenJson)},
    )
    def post(self, request: Request) -> Response:
        """Make an account, and sign in to it. A guest needs only `kind`. `GET /site` says who may."""
        given = inputs.NewAccount.read(request.data)
        rate_limits.count_request("sign_up", client_network(request))
        if (header := request.headers.get("Idempotency-Key")) is None:
            user, token = profiles.sign_up(device=device_name(request), **given)
        else:
            key, network = read_key(header), client_network(request)
            user, token = sign_up_retries.sign_up(key=key, network=network, device=device_name(request), **given)
        body: outputs.AccountWithTokenJson = {**outputs.account_json(user), "token": token}
        return _uncached_response(body)


class TokensView(OpenView):
    open_to_strangers = True

    @extend_schema("sign_in", request=inputs.Credentials, responses={201: schema_of(outputs.IssuedTokenJson)})
    def post(self, request: Request) -> Response:
        """Get a token for this device."""
        given = inputs.Credentials.read(request.data)
        token = tokens.sign_in(network=client_network(request), device=device_name(request), **given)
        return _uncached_response(outputs.IssuedTokenJson(token=token))


class SignInLinksView(OpenView):
    open_to_strangers = True

    @extend_schema("ask_for_sign_in_link", request=inputs.ResetRequest, responses={202: None})
    def post(self, request: Request) -> Response:
        """Mail a link to this address, if it is an account's verified one. The answer is the same either way."""
        links.mail_link_to(address=inputs.ResetRequest.read(request.data)["email"], purpose="signin")
        return Response(status=202)


class TokenByLinkView(OpenView):
    open_to_strangers = True

    @extend_schema("sign_in_by_link", request=inputs.LinkToken, responses={201: schema_of(outputs.IssuedTokenJson)})
    def post(self, request: Request) -> Response:
        """Get a token for this device, with the link from the mail. It works once."""
        token = links.sign_in_by_link(device=device_name(request), **inputs.LinkToken.read(request.data))
        return _uncached_response(outputs.IssuedTokenJson(token=token))


class TokenByCodeView(OpenView):
    open_to_strangers = True

    @extend_schema("sign_in_by_code", request=inputs.MailedCode, responses={201: schema_of(outputs.IssuedTokenJson)})
    def post(self, request: Request) -> Response:
        """Get a token for this device, with the code from the sign-in mail. It works once."""
        given = inputs.MailedCode.read(request.data)
        token = links.sign_in_by_code(address=given["email"], code=given["code"], device=device_name(request))
        return _uncached_response(outputs.IssuedTokenJson(token=token))


class CurrentTokenView(PrivateView):
    open_to_the_banned = True

    @extend_schema("sign_out", responses={204: None})
    def delete(self, request: Request) -> Response:
        """Sign this device out."""
        tokens.sign_out(token=device(request))
        response = Response(status=204)
        if cookies.is_requested(request):
            cookies.set_token(request, response, "")
        return response


class DevicesView(PrivateView):
    @extend_schema("list_devices", parameters=[PageQuery], responses=page_of(outputs.DeviceJson, "DevicePage"))
    def get(self, request: Request) -> Response:
        """List where you are signed in."""
        devices = tokens.devices(signed_in(request))
        return newest_first_response(request, devices, lambda token: outputs.device_json(token, device(request)))


class DeviceView(PrivateView):
    @extend_schema("revoke_device", responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Sign a device out. Its streams and pushes end."""
        tokens.revoke(user=signed_in(request), public_id=id)
        return Response(status=204)


class RegistrationView(PrivateView):
    @extend_schema("register", request=inputs.Registration, responses=schema_of(outputs.AccountJson))
    def post(self, request: Request) -> Response:
        """As a guest, become a full account. Your games and your token stay."""
        user = profiles.register(user=signed_in(request), **inputs.Registration.read(request.data))
        return Response(outputs.account_json(user))


class PasswordView(PrivateView):
    @extend_schema("change_password", request=inputs.PasswordChange, responses={204: None})
    def post(self, request: Request) -> Response:
        """Change your password. Every other device is signed out, and every narrow token revoked."""
        profiles.change_password(token=device(request), **inputs.PasswordChange.read(request.data))
        return Response(status=204)


class TicketsView(PrivateView):
    @extend_schema("get_ticket", request=None, responses={201: schema_of(outputs.TicketJson)})
    def post(self, request: Request) -> Response:
        """Get a `ticket` with which a browser's EventSource can open streams for the next minute."""
        NoFields.read(request.data)
        ticket = tokens.issue_ticket(device(request))
        return _uncached_response(outputs.TicketJson(ticket=ticket, expires_in=tokens.TICKET_SECONDS))


def device_name(request: Request) -> str:
    return "".join(filter(str.isprintable, request.headers.get("User-Agent", "")[:200]))


def _uncached_response(body: object) -> Response:
    return Response(body, status=201, headers={"Cache-Control": "no-store"})


class VerifiedJson(TypedDict):
    email: str
    email_verified: bool


class VerifyView(OpenView):
    open_to_strangers = True

    @extend_schema("verify_address", request=inputs.LinkToken, responses=schema_of(VerifiedJson))
    def post(self, request: Request) -> Response:
        """Verify an address, with the token from the mail that was sent to it."""
        user = links.verify(**inputs.LinkToken.read(request.data))
        return Response(VerifiedJson(email=user.email, email_verified=user.email_verified))


class VerificationsView(PrivateView):
    @extend_schema("resend_verification", request=None, responses={202: None})
    def post(self, request: Request) -> Response:
        """Send the mail that verifies your address again. Verifying also restarts mail after a bounce."""
        NoFields.read(request.data)
        links.resend_verification(user=signed_in(request))
        return Response(status=202)


class ForgottenPasswordView(OpenView):
    open_to_strangers = True

    @extend_schema("ask_for_password_reset", request=inputs.ResetRequest, responses={202: None})
    def post(self, request: Request) -> Response:
        """Mail a link to this address, if it is an account's verified one. The answer is the same either way."""
        links.mail_link_to(address=inputs.ResetRequest.read(request.data)["email"], purpose="reset")
        return Response(status=202)


class PasswordResetView(OpenView):
    open_to_strangers = True

    @extend_schema("reset_password", request=inputs.PasswordReset, responses={204: None})
    def post(self, request: Request) -> Response:
        """Set a new password, with the token from the mail. Every device is signed out."""
        links.reset_password(**inputs.PasswordReset.read(request.data))
        return Response(status=204)


class BlocksView(PrivateView):
    @extend_schema("list_blocks", parameters=[PageQuery], responses=page_of(PublicUserJson, "UserPage"))
    def get(self, request: Request) -> Response:
        """List the players whom you have blocked."""
        rows = blocks.list_blocks(signed_in(request))
        return newest_first_response(request, rows, lambda row: public_user_json(row.blocked))


class BlockView(PrivateView):
    @extend_schema("block", request=None, responses={204: None})
    def put(self, request: Request, username: str) -> Response:
        """Get no invitation or chat from them, and meet them in no lobby or match. Give their name or `id`."""
        blocks.block(user=signed_in(request), other=get_user_by_name_or_id(username))
        return Response(status=204)

    @extend_schema("unblock", responses={204: None})
    def delete(self, request: Request, username: str) -> Response:
        """Undo a block."""
        blocks.unblock(user=signed_in(request), other=get_user_by_name_or_id(username))
        return Response(status=204)
