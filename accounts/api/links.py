"""Verifying an address, and resetting a password."""

from typing import TypedDict

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import links
from accounts.api import inputs
from accounts.api.authentication import signed_in
from accounts.api.views import OpenView
from perudo_api.common.api.fields import NoFields
from perudo_api.common.api.schema import schema_of
from perudo_api.common.api.views import PrivateView


class VerifiedJson(TypedDict):
    email: str
    email_verified: bool


@extend_schema(tags=["accounts"])
class VerifyView(OpenView):
    @extend_schema("verify_address", request=inputs.LinkToken, responses=schema_of(VerifiedJson))
    def post(self, request: Request) -> Response:
        """Verify an address, with the token from the mail that was sent to it."""
        user = links.verify(**inputs.LinkToken.read(request.data))
        return Response(VerifiedJson(email=user.email, email_verified=user.email_verified))


@extend_schema(tags=["accounts"])
class VerificationsView(PrivateView):
    @extend_schema("resend_verification", request=None, responses={202: None})
    def post(self, request: Request) -> Response:
        """Send the mail that verifies your address again. Verifying also restarts mail after a bounce."""
        NoFields.read(request.data)
        links.resend_verification(user=signed_in(request))
        return Response(status=202)


@extend_schema(tags=["accounts"])
class ForgottenPasswordView(OpenView):
    @extend_schema("ask_for_password_reset", request=inputs.ResetRequest, responses={202: None})
    def post(self, request: Request) -> Response:
        """Mail a link to this address, if it is an account's verified one. The answer is the same either way."""
        links.mail_link_to(address=inputs.ResetRequest.read(request.data)["email"], purpose="reset")
        return Response(status=202)


@extend_schema(tags=["accounts"])
class PasswordResetView(OpenView):
    @extend_schema("reset_password", request=inputs.PasswordReset, responses={204: None})
    def post(self, request: Request) -> Response:
        """Set a new password, with the token from the mail. Every device is signed out."""
        links.reset_password(**inputs.PasswordReset.read(request.data))
        return Response(status=204)
