"""A stranger tries every route and page of a site that is by invitation."""

import itertools
import re
from urllib.parse import urlencode

import django.test
from django.urls import URLResolver, get_resolver

from games.site import texts
from games.web.views import SCREENS
from tests.support.client import new_player
from tests.support.match import Match
from tests.support.oauth import OAuthApp
from tests.support.owned_programs import owned_program
from tests.support.tournament import Contest, new_club

MARK = "quokka"  # It is in every name, and in no request.


def routes(patterns, prefix=""):
    for entry in patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, prefix + str(entry.pattern))
        else:
            yield prefix + str(entry.pattern), entry.callback


def populate(clock, boss):
    """Return the values of parameters, by name or by the segment before them, and a query that names an app."""
    one, two = new_player(f"{MARK}_ann"), new_player(f"{MARK}_bo")
    public = {"visibility": "public", "name": MARK}
    running, finished, waiting = (
        Match(one, two, **public),
        Match(one, two, rated=True, **public),
        Match(one, seats=3, **public),
    )
    one.post(f"{finished.path}/moves", {"type": "resign", "turn": finished.view()["turn"]})
    club = new_club(one, two, name=MARK, access="open")
    cup = Contest(one, [one, two], **public).start(clock)
    owned_program(f"{MARK}_robo", one).ok("PUT", "/me/online")
    texts.write(staff=boss.user, name="banner", texts={"en": f"Well done, {MARK}"})
    values = {
        "games": [running.id, finished.id, waiting.id],
        "clubs": [club.removeprefix("/clubs/")],
        "tournaments": [cup.id],
        "users": [one.user.username],
        "<str:code>": [cup.code],  # It was passed around, and the tournament has started since.
        "pages": ["banner"],
    }
    return values, OAuthApp(one, name=MARK).query()


def crawl(values, query):
    """Return the routes that show a name, a game, or whether a player exists, and the API's routes that answer."""
    stranger, leaking, answering = django.test.Client(), set(), set()
    screens = [(f"{screen}/<id>", None) for screen in SCREENS]
    for route, view in [*routes(get_resolver().url_patterns), *screens, ("", None)]:
        if "schema" in route or route.startswith("^"):  # The schema is the same on every site, and is slow to build.
            continue
        parts = route.split("/")
        choices = [
            values.get(part) or values.get(parts[at - 1], ["1" if "int:" in part else values["games"][0]])
            if "<" in part
            else [part]
            for at, part in enumerate(parts)
        ]
        api = getattr(view, "view_class", None) if route.startswith("api/v1/") else None
        methods = [name for name in ("get", "post", "put", "patch", "delete") if hasattr(api, name)] or ["get"]
        for path, method in itertools.product(itertools.product(*choices), methods):
            asked = {"query": query} if route.endswith("oauth/request") else None
            answer = stranger.generic(method, "/" + "/".join(path), "{}", "application/json", query_params=asked)
            assert answer.status_code < 500 or route == "readyz", route
            shown = re.search("|".join([MARK, *values["games"]]), answer.getvalue().decode(errors="replace"))
            if (shown and shown[0] not in path) or getattr(answer, "follow", None):
                leaking.add(route)
            if api and answer.status_code != 401:
                answering.add(route.removeprefix("api/v1/"))
    return leaking, answering


def test_a_stranger_finds_no_name_and_no_game(clock, boss, settings):
    settings.RATE_LIMITS = False
    known = populate(clock, boss)
    assert len(crawl(*known)[0]) >= 20  # While the site is open, the crawl does find them.
    settings.REGISTRATION = "invite"
    leaking, answering = crawl(*known)
    assert leaking == set()
    assert answering == {
        *("accounts", "tokens", "tokens/links", "tokens/by-link", "tokens/by-code", "tokens/session"),
        *("email/verify", "password/forgotten", "password/reset", "push/key"),
        *("errors", "rules", "estimate", "tournament-plan"),
        *("site", "site/pages/<str:name>", "site/invitations/<str:code>"),
        *("invitations/<str:code>/claim", "invitations/<str:code>/decline"),
    }


def test_a_member_still_sees_it_all(clock, boss, ann, closed):
    values, query = populate(clock, boss)
    for path in ("/lobby", "/site", f"/games/{values['games'][0]}", f"/oauth/request?{urlencode({'query': query})}"):
        assert MARK in str(ann.get(path))
