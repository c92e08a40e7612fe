"""`Authorization: Bearer TOKEN`, the web client's cookie, and tickets for EventSource, which cannot send a header."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request

from accounts import scopes, tokens
from accounts.api import cookies
from accounts.models import Token, User
from perudo_api.common.error_texts import ErrorText
from perudo_api.common.problems import invalid_field, unauthenticated


def given_token(request: Request) -> str | None:
    """A request that asks for its cookie and has none gets an empty token, so that it learns that it is signed out."""
    words: list[str] = request.META.get("HTTP_AUTHORIZATION", "").split()
    if not words:
        return cookies.read_token(request) if cookies.is_requested(request) else None
    if len(words) != 2 or words[0].lower() != "bearer":
        detail = ErrorText("bad_authorization_header", "Send the header as `Authorization: Bearer TOKEN`.")
        raise unauthenticated(detail)
    return words[1]


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, Token] | None:
        if (text := given_token(request)) is None:
            return None
        view = request.parser_context["view"]
        token = tokens.find_token(text, getattr(view, "read_ahead", None))
        if not getattr(view, "open_to_the_banned", False):
            tokens.require_not_banned(token.user)
        return _within_scope(request, token)

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class TicketAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, Token] | None:
        if "ticket" not in request.query_params:
            return None
        if len(set(request.query_params.getlist("ticket"))) > 1:
            raise invalid_field("ticket", ErrorText("given_twice", "This is given twice, with different values."))
        return _within_scope(request, tokens.redeem_ticket(request.query_params["ticket"]))


def _within_scope(request: Request, token: Token) -> tuple[User, Token]:
    """This is part of authentication, so that no view can leave it out by setting its own permissions."""
    if token.scopes is not None:
        route = request.resolver_match.route if request.resolver_match else ""
        scopes.require_scope(token.scopes, request.method or "", route)
        token.user.token_scopes = token.scopes
    return token.user, token


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerAuthentication
    name = ["token", "scoped"]

    def get_security_requirement(self, auto_schema: Any) -> list[dict[str, list[Any]]]:
        needed = scopes.scopes_for(auto_schema.method, auto_schema.path)
        return [{"token": []}, *({"scoped": [scope]} for scope in needed)]

    def get_security_definition(self, auto_schema: Any) -> list[dict[str, Any]]:
        flow = {"authorizationUrl": "/authorize", "tokenUrl": "/api/oauth/token", "scopes": scopes.SCOPES}
        narrow = "A narrow token, from `POST /me/tokens` or by OAuth with PKCE. It works only where it is listed."
        return [
            {"type": "http", "scheme": "bearer", "description": "From `POST /accounts` or `POST /tokens`."},
            {"type": "oauth2", "flows": {"authorizationCode": flow}, "description": narrow},
        ]


class TicketScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = TicketAuthentication
    name = "ticket"

    def get_security_definition(self, auto_schema: Any) -> dict[str, Any]:
        return {"type": "apiKey", "in": "query", "name": "ticket", "description": "From `POST /tickets`."}


def viewer(request: Request) -> User | None:
    return request.user if isinstance(request.user, User) else None


def signed_in(request: Request) -> User:
    if (user := viewer(request)) is None:
        raise NotAuthenticated
    return user


def device(request: Request) -> Token:
    if not isinstance(request.auth, Token):
        raise NotAuthenticated
    return request.auth
