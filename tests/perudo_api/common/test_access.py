"""Every route, as each kind of caller. The owner hosts both games, has the turn, and runs the club and tournament."""

import json
import re

import pytest
from django.db import transaction

from accounts.models import User
from accounts.scopes import ROUTES, SCOPES
from tests.support.client import PASSWORD, Client, new_player
from tests.support.match import Match, rigged
from tests.support.oauth import OAuthApp, narrow
from tests.support.owned_programs import owned_program
from tests.support.schema import document
from tests.support.tournament import Contest, new_club

# Statuses for: anonymous, outsider, opponent, owner, and a banned player of the same games.
TABLE = """
POST   /accounts                           201 201 201 201 201 {"kind": "guest"}
POST   /tokens                             201 201 201 201 201 {"username": "known", "password": "PASSWORD"}
POST   /tokens/links                       202 202 202 202 202 {"email": "a@example.org"}
POST   /tokens/by-link                     400 400 400 400 400 {"token": "x"}
POST   /tokens/by-code                     400 400 400 400 400 {"email": "a@example.org", "code": "x"}
GET    /tokens/session                     200 200 200 200 200
PUT    /tokens/cookie                      401 200 200 200 200
DELETE /tokens/current                     401 204 204 204 204
POST   /tickets                            401 201 201 201 403
POST   /email/verify                       400 400 400 400 400 {"token": "x"}
POST   /email/verifications                401 400 400 400 403
POST   /password/forgotten                 202 202 202 202 202 {"email": "a@example.org"}
POST   /password/reset                     400 400 400 400 400 {"token": "x", "password": "PASSWORD"}
GET    /push/key                           200 200 200 200 200
GET    /estimate                           200 200 200 200 200
GET    /errors                             200 200 200 200 200
GET    /site                               200 200 200 200 200
GET    /site/pages/{name}                  404 404 404 404 404
GET    /site/invitations/{code}            404 404 404 404 404
GET    /rules                              200 200 200 200 200
GET    /me                                 401 200 200 200 403
PATCH  /me                                 401 200 200 200 403
POST   /me/registration                    401 409 409 409 403 {"password": "PASSWORD"}
POST   /me/password                        401 409 409 409 403 {"current_password": "x", "password": "PASSWORD"}
GET    /me/export                          401 200 200 200 200
POST   /me/deletion                        401 204 204 204 204
GET    /me/devices                         401 200 200 200 403
DELETE /me/devices/{device}                401 404 404 204 403
GET    /me/tokens                          401 200 200 200 403
POST   /me/tokens                          401 201 201 201 403 {"name": "A", "scopes": ["read"]}
DELETE /me/tokens/{token}                  401 404 404 204 403
GET    /me/apps                            401 200 200 200 403
POST   /me/apps                            401 201 201 201 403 {"name": "A", "redirect_uris": ["https://example.org"]}
DELETE /me/apps/{app}                      401 404 404 204 403
GET    /oauth/request?query=x              400 400 400 400 400
POST   /oauth/consent                      401 400 400 400 403 {"query": "x"}
POST   /me/email                           401 409 409 409 403 {"email": "a@example.org"}
POST   /me/email/protection                401 409 409 409 403 {"enabled": true}
GET    /me/preferences                     401 200 200 200 403
PATCH  /me/preferences                     401 200 200 200 403
GET    /me/notifications                   401 200 200 200 403
GET    /me/inbox                           401 200 200 200 200
POST   /me/inbox/read                      401 204 204 204 204
POST   /me/inbox/{item}/acknowledge        401 404 404 204 404
GET    /me/endpoints                       401 200 200 200 403
POST   /me/endpoints                       401 201 201 201 403 {"channel": "webhook", "url": "https://example.org"}
DELETE /me/endpoints/{endpoint}            401 404 404 204 403
GET    /me/addresses                       401 200 200 200 403
POST   /me/addresses                       401 409 409 409 403 {"email": "other@example.org"}
DELETE /me/addresses/{address}             401 404 404 204 403
GET    /me/blocks                          401 200 200 200 403
PUT    /me/blocks/{name}                   401 204 204 204 403
DELETE /me/blocks/{name}                   401 204 204 204 403
PUT    /me/vacation                        401 200 200 200 403
DELETE /me/vacation                        401 200 200 200 403
GET    /me/invitations                     401 200 200 200 403
GET    /me/sync                            401 200 200 200 403
GET    /me/stream                          401 200 200 200 403
GET    /me/matchmaking                     401 200 200 200 403
PUT    /me/matchmaking                     401 200 200 200 403
DELETE /me/matchmaking                     401 204 204 204 403
GET    /reports                            401 200 200 200 403
POST   /reports                            401 201 201 201 403 {"username": "known", "reason": "spam"}
GET    /me/standing                        401 200 200 200 200
GET    /me/sanctions                       401 200 200 200 200
POST   /me/sanctions/{sanction}/appeal     401 404 404 404 200 {"text": "Sorry"}
GET    /me/opponents                       401 200 200 200 403
GET    /users?name=k                       401 200 200 200 403
GET    /users/{name}                       200 200 200 200 403
GET    /users/{name}/games                 200 200 200 200 403
GET    /leaderboard                        200 200 200 200 403
GET    /leaderboard/programs               200 200 200 200 403
GET    /programs                           200 200 200 200 403
POST   /programs/{program}/games           401 201 201 201 403
GET    /me/programs                        401 200 200 200 403
POST   /me/programs                        401 409 409 200 403 {"username": "robo", "password": "PASSWORD"}
PATCH  /me/programs/{program}              401 404 404 200 403 {"description": "Bold"}
DELETE /me/programs/{program}              401 404 404 204 403
PUT    /me/online                          401 403 403 403 403
DELETE /me/online                          401 204 204 204 403
POST   /me/house-games                     401 403 403 403 403 {"level": "easy"}
GET    /lobby                              200 200 200 200 403
GET    /games                              200 200 200 200 403
POST   /games                              401 201 201 201 403
GET    /invitations/{code}                 200 200 200 200 403
POST   /invitations/{code}/accept          401 200 200 200 403
POST   /invitations/{code}/claim           404 404 404 404 404
POST   /invitations/{code}/decline         204 204 204 204 204
POST   /games/{lobby}/join                 401 404 200 200 403
POST   /games/{lobby}/leave                401 404 200 200 403
POST   /games/{lobby}/start                401 404 403 200 403
POST   /games/{lobby}/cancel               401 404 403 200 403
POST   /games/{lobby}/bots                 401 404 403 200 403
POST   /games/{lobby}/remove               401 404 403 200 403 {"seat": 2}
GET    /games/{lobby}/invitations          401 404 200 200 403
POST   /games/{lobby}/invitations          401 404 403 201 403 {"email": "a@example.org"}
DELETE /games/{lobby}/invitations/{sent}   401 404 403 204 403
GET    /games/{game}                       404 404 200 200 403
GET    /games/{game}/events                404 404 200 200 403
GET    /games/{game}/stream                404 404 200 200 403
GET    /games/{game}/record                404 404 200 200 403
GET    /games/{game}/review                404 404 200 200 403
GET    /games/{game}/read                  401 404 200 200 403
PUT    /games/{game}/read                  401 404 204 204 403 {"seq": 1}
PUT    /games/{game}/bot-delay             401 404 204 204 403 {"turn": 3, "seconds": 5}
GET    /games/{game}/rematch               401 404 200 200 403
GET    /games/{game}/position              401 404 200 200 403
GET    /games/{game}/clock                 401 404 200 200 403
GET    /games/{game}/chat                  401 404 200 200 403
POST   /games/{game}/chat                  401 404 201 201 403 {"text": "hello"}
PUT    /games/{game}/chat/read             401 404 204 204 403 {"number": 1}
POST   /games/{game}/moves                 401 404 409 201 403 {"turn": 3, "type": "dudo"}
GET    /games/{game}/moves/{move}          401 404 404 200 403
GET    /games/{game}/orders                401 404 200 200 403
PUT    /games/{game}/orders                401 404 200 200 403 {"round": 1, "orders": []}
POST   /games/{game}/pause                 401 404 200 200 403
DELETE /games/{game}/pause                 401 404 200 200 403
POST   /games/{game}/extend                401 404 403 200 403 {"seconds": 60}
POST   /games/{game}/substitute            401 404 403 409 403 {"seat": 1}
DELETE /games/{game}/substitute            401 404 200 200 403
POST   /games/{game}/rematch               401 404 409 409 403
GET    /tournament-plan?format=swiss&players=4&game_seconds=60 200 200 200 200 200
GET    /tournaments                        200 200 200 200 403
POST   /tournaments               401 201 201 201 403 {"name": "A", "format": "swiss", "clock": {"game_seconds": 60}}
GET    /tournaments/{cup}                  404 404 200 200 403
PATCH  /tournaments/{cup}                  401 404 403 200 403 {"each_season": false}
POST   /tournaments/{cup}/join             401 404 200 200 403
POST   /tournaments/{cup}/withdraw         401 404 200 200 403
POST   /tournaments/{cup}/start            401 404 403 200 403
POST   /tournaments/{cup}/cancel           401 404 403 200 403
DELETE /tournaments/{cup}/players/{name}   401 404 403 204 403
GET    /tournaments/{cup}/games            404 404 200 200 403
GET    /tournaments/{cup}/tables           404 404 200 200 403
GET    /tournaments/{cup}/standings        404 404 200 200 403
GET    /tournaments/{cup}/standings.csv    404 404 200 200 403
GET    /tournaments/{cup}/stream           404 404 200 200 403
GET    /tournaments/{cup}/invitations      401 404 403 200 403
POST   /tournaments/{cup}/invitations      401 404 403 201 403 {"email": "a@example.org"}
POST   /tournaments/{cup}/invitations/list 401 404 403 200 403 {"text": "a@example.org"}
DELETE /tournaments/{cup}/invitations/{to_cup} 401 404 403 204 403
GET    /tournaments/{cup}/late             401 404 403 200 403
POST   /tournaments/{cup}/remind           401 404 403 200 403
GET    /clubs                              200 200 200 200 403
POST   /clubs                              401 201 201 201 403 {"name": "A"}
GET    /clubs/{club}                       404 404 200 200 403
PATCH  /clubs/{club}                       401 404 403 200 403
POST   /clubs/{club}/join                  401 404 200 200 403
POST   /clubs/{club}/leave                 401 204 204 409 403
POST   /clubs/{club}/close                 401 404 403 200 403
POST   /clubs/{club}/join-code             401 404 403 200 403
GET    /clubs/{club}/members               401 404 200 200 403
PUT    /clubs/{club}/members/{member}      401 404 403 204 403 {"role": "organiser"}
DELETE /clubs/{club}/members/{member}      401 404 403 204 403
GET    /clubs/{club}/announcements         401 404 200 200 403
POST   /clubs/{club}/announcements         401 404 403 201 403 {"text": "News"}
DELETE /clubs/{club}/announcements/{news}  401 404 403 204 403
GET    /clubs/{club}/games                 401 404 200 200 403
POST   /clubs/{club}/games                 401 404 201 201 403
POST   /clubs/{club}/games/{club_game}/cancel 401 404 403 200 403
GET    /clubs/{club}/seasons               401 404 200 200 403
POST   /clubs/{club}/seasons               401 404 403 201 403
GET    /clubs/{club}/standings             401 404 200 200 403
GET    /clubs/{club}/standings.csv         401 404 200 200 403
GET    /clubs/{club}/head-to-head/{name}   401 404 200 200 403
GET    /clubs/{club}/invitations           401 404 403 200 403
POST   /clubs/{club}/invitations           401 404 403 201 403 {"email": "a@example.org"}
POST   /clubs/{club}/invitations/list      401 404 403 200 403 {"text": "a@example.org"}
DELETE /clubs/{club}/invitations/{to_club} 401 404 403 204 403
GET    /clubs/{club}/late                  401 404 403 200 403
POST   /clubs/{club}/remind                401 404 403 200 403
"""
ROWS = [line.split(maxsplit=7) for line in TABLE.strip().splitlines()]


def shape(path):
    return "/".join("*" if "{" in part else part for part in path.partition("?")[0].split("/"))


def test_the_table_has_every_route():
    described = {(method.upper(), shape(path)) for path, methods in document()["paths"].items() for method in methods}
    assert described == {(method, shape(f"/api/v1{path}")) for method, path, *_ in ROWS}


@pytest.fixture
def scene(ann, bo, cy):
    new_player("known", password=PASSWORD)
    game, lobby = rigged(ann, bo, cy, visibility="private"), Match(ann, bo, cy, seats=6, visibility="private")
    cup, club = Contest(ann, [ann, bo, cy]), new_club(ann, bo, cy)
    owned_program("robo", ann).ok("PUT", "/me/online")
    names = {
        "program": "robo",
        "cup": cup.id,
        "to_cup": ann.post(f"{cup.path}/invitations", {"username": "known"})["id"],
        "club": club.removeprefix("/clubs/"),
        "to_club": ann.post(f"{club}/invitations", {"username": "known"})["id"],
        "member": "bo",
        "news": ann.post(f"{club}/announcements", {"text": "Hello"})["id"],
        "club_game": bo.post(f"{club}/games")["id"],
        "name": "known",
        "sanction": cy.user.sanctions.create(kind="ban", reason="Spam").pk,
        "game": game.id,
        "lobby": lobby.id,
        "code": lobby.view()["join_code"],
        "move": game.send(ann, "1x2").json["move"]["id"],
        "sent": ann.post(f"{lobby.path}/invitations", {"username": "known"})["id"],
        "address": ann.user.extra_addresses.create(address="a@example.org", key="a@example.org").pk,
        "item": ann.user.inbox.create(kind="out").pk,
        "device": ann.all("/me/devices")[0]["id"],
        "token": ann.post("/me/tokens", {"name": "A", "scopes": ["read"]})["id"],
        "app": OAuthApp(ann).id,
        "endpoint": ann.post("/me/endpoints", {"channel": "webhook", "url": "https://example.org/a"})["id"],
    }
    game.play("2x2 3x2")
    User.objects.filter(username="cy").update(banned=True)
    return [Client(), new_player("outsider"), bo, ann, cy], names


def test_who_may_do_what(scene):
    callers, names = scene
    wrong = []
    for method, path, *rest in ROWS:
        body, statuses = json.loads(rest[5].replace("PASSWORD", PASSWORD)) if rest[5:] else None, []
        for caller in callers:
            with transaction.atomic():
                statuses.append(str(caller.send(method, path.format(**names), body).status))
                transaction.set_rollback(True)
        wrong += [(method, path, statuses)] if statuses != rest[:5] else []
    assert wrong == []


def test_every_route_that_a_scope_lists_exists():
    assert set().union(*ROUTES.values()) - {(method, shape(path)[1:]) for method, path, *_ in ROWS} == set()


def test_what_each_scope_may_do(scene):
    """The owner's narrow token gets the owner's answer where the schema lists its scope, and 403 everywhere else."""
    (_, _, _, owner, _), names = scene
    security = {
        (method.upper(), shape(path).removeprefix("/api/v1")): operation.get("security", [])
        for path, methods in document()["paths"].items()
        for method, operation in methods.items()
    }
    wrong, allowed = [], {scope: set() for scope in SCOPES}
    for scope in SCOPES:
        holder, held = narrow(owner, scope), {scope, "read"} if scope in ("play", "organise") else {scope}
        for method, path, *rest in ROWS:
            body = json.loads(rest[5].replace("PASSWORD", PASSWORD)) if rest[5:] else None
            if (scope, method, path) == ("organise", "POST", "/clubs/{club}/games"):
                body = {"players": ["ann", "bo"]}  # Hosting a game oneself takes `play`.
            with transaction.atomic():
                answer = holder.send(method, path.format(**names), body)
                transaction.set_rollback(True)
            ways = security[method, shape(path)]
            may = any({"scoped": [name]} in ways for name in held)
            allowed[scope] |= {f"{method} {shape(path)}"} if may else set()
            got = "missing_scope" if b'"missing_scope"' in answer.content and answer.status == 403 else answer.status
            wrong += (
                [(scope, method, path, got)] if got != (int(rest[3]) if may or not ways else "missing_scope") else []
            )
    assert wrong == []

    # The schema and the server share one list, so these check the list itself.
    for_all = {"GET /me", "GET /errors", "GET /site", "DELETE /tokens/current"}
    assert allowed["chat"] - for_all == {"GET /games/*/chat", "POST /games/*/chat", "PUT /games/*/chat/read"}
    assert {route for route in allowed["read"] if route[:3] != "GET"} == {"POST /tickets", "DELETE /tokens/current"}
    for route, scope in ("POST /games/*/moves", "play"), ("POST /games/*/chat", "chat"), ("PATCH /clubs/*", "organise"):
        assert [name for name in SCOPES if route in allowed[name]] == [scope]
    account = "tokens|apps|devices|email|addresses|endpoints|notifications|preferences|password|export|deletion"
    closed = re.compile(rf"PATCH /me$|\w+ /(me/({account}|registration|sanctions)|oauth|email|tokens/cookie)")
    assert [route for routes in allowed.values() for route in routes if closed.match(route)] == []
