"""A browser's session: moving its token into a cookie, and finding out who that cookie signs in."""

from contextlib import suppress
from typing import Annotated, TypedDict

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import tokens
from accounts.api import cookies
from accounts.api.authentication import given_token, signed_in
from accounts.api.outputs import AccountJson, account_json
from accounts.api.views import OpenView
from accounts.models import User
from perudo_api.common.api.fields import NoFields
from perudo_api.common.api.schema import schema_of
from perudo_api.common.api.views import PrivateView
from perudo_api.common.problems import Problem


class SessionJson(TypedDict):
    account: Annotated[AccountJson | None, "Null if nobody is signed in."]
    banned: Annotated[bool, "The account is banned or suspended."]


class SessionView(OpenView):
    open_to_strangers = True

    @extend_schema("get_session", responses=schema_of(SessionJson))
    def get(self, request: Request) -> Response:
        """For the site's own web client: read whom its cookie signs in, and renew the cookie."""
        if text := cookies.read_token(request):
            with suppress(Problem):
                request.auth = token = tokens.find_token(text)  # The limit on reads counts by it.
                if token.scopes is None:
                    return _session_response(request, token.user, text)
        return Response(SessionJson(account=None, banned=False))


class CookieView(PrivateView):
    open_to_the_banned = True

    @extend_schema("set_cookie", request=None, responses=schema_of(SessionJson))
    def put(self, request: Request) -> Response:
        """For the site's own web client: keep this request's token in a cookie."""
        NoFields.read(request.data)
        return _session_response(request, signed_in(request), given_token(request) or "")


def _session_response(request: Request, user: User, token: str) -> Response:
    body = SessionJson(account=account_json(user), banned=user.is_banned_or_suspended(timezone.now()))
    response = Response(body, headers={"Cache-Control": "no-store"})
    if cookies.is_requested(request):
        cookies.set_token(request, response, token)
    return response
