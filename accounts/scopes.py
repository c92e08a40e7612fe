"""What a narrow token may do. It is refused on every route that is not listed here."""

import re
from collections.abc import Collection
from functools import cache

from accounts.models import User
from perudo_api.common.error_texts import ErrorText
from perudo_api.common.problems import Problem, forbidden

SCOPES = {
    "read": "See your games with your dice and their chat, your clubs, tournaments, invitations and inbox.",
    "play": "All of `read`. Create, join, play and resign games, invite to them, and join clubs and tournaments.",
    "chat": "Read and write the chat of your games.",
    "organise": "All of `read`. Create and run clubs and tournaments.",
}
# The answers to their writes show games and groups, so they could not be kept from reading.
INCLUDE_READ = {"play", "organise"}

# Each line is a method and its paths under /api/v1/. A `*` is one parameter.
_ROUTES = {
    "read": """
        POST   tickets
        GET    me/stream me/inbox me/invitations me/matchmaking invitations/* lobby leaderboard users/* users/*/games
        GET    games games/* games/*/events games/*/stream games/*/record games/*/review games/*/read games/*/rematch
        GET    games/*/clock games/*/chat games/*/moves/* games/*/orders games/*/position
        GET    me/sync me/opponents users programs leaderboard/programs
        GET    tournaments tournaments/* tournaments/*/games tournaments/*/tables tournaments/*/stream
        GET    tournaments/*/standings tournaments/*/standings.csv
        GET    clubs clubs/* clubs/*/members clubs/*/announcements clubs/*/games clubs/*/seasons
        GET    clubs/*/standings clubs/*/standings.csv clubs/*/head-to-head/*
    """,
    "play": """
        GET    games/*/invitations
        POST   games games/*/join games/*/leave games/*/start games/*/cancel games/*/bots games/*/remove
        POST   games/*/invitations games/*/moves games/*/pause games/*/extend games/*/substitute games/*/rematch
        POST   invitations/*/accept me/inbox/read programs/*/games me/house-games
        POST   tournaments/*/join tournaments/*/withdraw clubs/*/join clubs/*/leave clubs/*/games
        PUT    games/*/orders games/*/read games/*/bot-delay me/matchmaking me/online
        DELETE games/*/invitations/* games/*/pause games/*/substitute me/matchmaking me/online
    """,
    "chat": """
        GET    games/*/chat
        POST   games/*/chat
        PUT    games/*/chat/read
    """,
    "organise": """
        GET    tournaments/*/invitations tournaments/*/late clubs/*/invitations clubs/*/late
        POST   tournaments tournaments/*/start tournaments/*/cancel tournaments/*/remind
        POST   tournaments/*/invitations tournaments/*/invitations/list
        POST   clubs clubs/*/close clubs/*/join-code clubs/*/announcements clubs/*/seasons clubs/*/remind
        POST   clubs/*/games clubs/*/games/*/cancel clubs/*/invitations clubs/*/invitations/list
        PATCH  tournaments/* clubs/*
        PUT    clubs/*/members/*
        DELETE tournaments/*/players/* tournaments/*/invitations/*
        DELETE clubs/*/members/* clubs/*/announcements/* clubs/*/invitations/*
    """,
}
_FOR_EVERY_SCOPE = {("GET", "me"), ("GET", "errors"), ("GET", "site"), ("DELETE", "tokens/current")}
ROUTES = {
    scope: {(method, path) for method, *paths in map(str.split, lines.strip().splitlines()) for path in paths}
    | _FOR_EVERY_SCOPE
    for scope, lines in _ROUTES.items()
}


@cache
def scopes_for(method: str, route: str) -> tuple[str, ...]:
    """Return the scopes of which a request needs one. `route` is a pattern, in Django's or OpenAPI's form."""
    path = re.sub(r"<[^>]+>|\{[^}]+\}", "*", route).removeprefix("/").removeprefix("api/v1/")
    return tuple(scope for scope in SCOPES if ("GET" if method == "HEAD" else method, path) in ROUTES[scope])


def require_scope(held: Collection[str], method: str, route: str) -> None:
    needed = scopes_for(method, route)
    if any(scope in needed or (scope in INCLUDE_READ and "read" in needed) for scope in held):
        return
    if needed:
        raise _lacks(needed[0])
    detail = ErrorText("full_token_needed", "No scope allows this. It needs a token from signing in.")
    raise forbidden(detail, reason="missing_scope")


def acts_with(user: User, scope: str) -> bool:
    """For a field or an option that needs more than its route does."""
    return user.token_scopes is None or scope in user.token_scopes


def require_acting_with(user: User, scope: str) -> None:
    if not acts_with(user, scope):
        raise _lacks(scope)


def _lacks(scope: str) -> Problem:
    detail = ErrorText("missing_scope", "This token lacks the scope `{scope}`. Get one that has it.", scope=scope)
    return forbidden(detail, reason="missing_scope")


def in_order(scopes: Collection[str]) -> list[str]:
    return [scope for scope in SCOPES if scope in scopes]
