import base64

import pytest

from accounts.models import User
from tests.support.match import DAY, Match, rigged


def ids(player, query=""):
    return [game["id"] for game in player.all(f"/games?{query}")]


def test_lists_show_public_games_or_ones_own_newest_first(ann, bo, anyone):
    public, private = Match(ann, seats=2), Match(ann, bo, visibility="private")
    other = Match(bo, seats=2)
    assert ids(anyone) == [other.id, public.id]
    assert ids(ann, "mine=True") == [private.id, public.id]
    assert ids(ann, "mine=true&status=Active") == [private.id]
    assert anyone.send("GET", "/games?mine=true").refusal == (401, "unauthenticated")


def test_games_that_await_you_come_nearest_deadline_first(ann, bo):
    later, sooner = (rigged(ann, bo, clock={"turn_seconds": seconds}) for seconds in (2 * DAY, DAY))
    theirs = rigged(bo, ann)
    assert ids(ann, "mine=true&status=active&your_turn=true&limit=1") == [sooner.id, later.id]
    assert ids(ann, "your_turn=false") == [theirs.id]


def test_pages_miss_and_repeat_nothing_when_times_tie(clock, ann):
    made = [ann.post("/games")["id"] for _ in range(7)]
    assert sorted(ids(ann, "mine=1&limit=2")) == sorted(made)


@pytest.mark.parametrize(
    "query",
    [
        "status=open",
        "mine=perhaps",
        "limit=0",
        "limit=101",
        "limit=1_0",
        "cursor=x",
        "cursor=YXxi",
        "cursor=%00",
        "turn=1",
    ],
)
def test_a_bad_query_is_named(ann, query):
    assert list(ann.send("GET", f"/games?{query}").json["errors"]) == [query.partition("=")[0]]


@pytest.mark.parametrize("moment", ["2026-01-01 00:00:00+23:00", "0001-01-01 00:00:00+23:00", "2026-01-01", ""])
def test_a_forged_cursor_is_no_server_error(anyone, moment):
    cursor = base64.urlsafe_b64encode(f"{moment}|{'0' * 32}".encode()).decode()
    assert anyone.send("GET", f"/games?cursor={cursor}").status in (200, 400)


def test_an_etag_holds_until_its_viewer_would_see_a_change(ann, bo):
    match = rigged(ann, bo)
    first = bo.send("GET", match.path)
    etag = first.headers["ETag"]
    assert "private" in first.headers["Cache-Control"]
    assert ann.send("GET", match.path).headers["ETag"] != etag
    match.order(ann, ({"min": 5}, "dudo"))
    match.send(ann, "3x4", queued=True)
    assert bo.send("GET", match.path, If_None_Match=f'"other", W/{etag}').status == 304
    match.send(ann, "resign")
    assert bo.send("GET", match.path, If_None_Match=etag).status == 200


def test_an_etag_follows_what_changes_with_no_event(clock, ann, bo, anyone):
    match = rigged(ann, bo, clock={"turn_seconds": 9 * DAY})
    bo.ok("PUT", "/me/vacation", {"days": 1})
    clock.run()
    ann.post(f"{match.path}/pause")
    for change in (
        lambda: clock.skip(DAY),
        lambda: clock.skip(6 * DAY),
        lambda: bo.ok("PATCH", "/me", {"username": "boris"}),
        lambda: User.objects.filter(username="boris").update(kind="program"),
        lambda: User.objects.filter(username="boris").update(leaving=True),
    ):
        before = anyone.send("GET", match.path)
        assert anyone.send("GET", match.path, If_None_Match=before.headers["ETag"]).status == 304
        change()
        after = anyone.send("GET", match.path, If_None_Match=before.headers["ETag"])
        assert (after.status, after.json["seq"]) == (200, before.json["seq"])
        assert after.json != before.json


def test_a_304_tells_an_outsider_nothing(ann, bo, cy, anyone, django_assert_num_queries):
    match = rigged(ann, bo, visibility="private")
    assert [who.send("GET", match.path, If_None_Match="*").status for who in (ann, cy, anyone)] == [304, 404, 404]
    etag = ann.send("GET", match.path).headers["ETag"]
    with django_assert_num_queries(2):
        assert ann.send("GET", match.path, If_None_Match=etag).headers["ETag"] == etag


def test_events_tell_the_game_in_order(ann, bo):
    match = rigged(ann, bo, hands="2 3")
    match.play("2x6 dudo")
    events = match.events()
    assert [event["seq"] for event in events] == list(range(1, match.view()["seq"] + 1))
    assert " ".join(event["type"] for event in events) == (
        "player_joined player_joined game_started round_started turn_started bid_made turn_started "
        "round_ended player_out game_finished"
    )
    assert match.view()["last_round"].items() <= events[-3].items()
    assert ann.all(f"{match.path}/events?after=3&limit=2") == events[3:]


def test_events_follow_a_change_of_name(ann, bo):
    match = Match(ann, bo)
    ann.ok("PATCH", "/me", {"username": "anna"})
    assert match.events()[0]["user"]["username"] == "anna"


def test_opponents_keep_a_game_whose_player_is_gone(ann, bo):
    match = rigged(ann, bo)
    match.play("resign", bo)
    bo.user.delete()
    assert (match.view()["players"][1]["user"], match.events()[1]["user"]) == (None, None)
    assert ann.get(f"{match.path}/record")["players"] == ["ann", "(deleted)"]


@pytest.mark.parametrize("part", ["", "/events", "/record", "/review", "/orders", "/clock"])
def test_a_private_game_looks_to_an_outsider_like_none(ann, bo, cy, part):
    hidden = cy.send("GET", Match(ann, bo, visibility="private").path + part)
    missing = cy.send("GET", f"/games/00000000-0000-4000-8000-000000000000{part}")
    assert (hidden.refusal, hidden.content) == ((404, "not_found"), missing.content)
