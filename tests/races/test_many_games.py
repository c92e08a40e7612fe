"""A change to a player with many games is bounded, and one game that is locked or fails holds up nothing else."""

from datetime import timedelta

import pytest

from games.models import Game, Recheck
from games.moderation import sanctions
from games.play.locking import locked_game
from games.play.store import LockedGame
from games.players import rechecks
from games.players.deletion import finish_pending_deletions, is_deleted
from tests.support.client import new_player
from tests.support.match import HOUR, rigged

CHANGES = ["vacation", "quiet hours", "suspend", "ban", "delete"]


@pytest.fixture
def matches(transactional_db, clock, ann, bo):
    """Four games in which ann is to move, the nearest deadline first. They are created in another order."""
    made = {hours: rigged(ann, bo, clock={"turn_seconds": hours * HOUR}) for hours in (4, 2, 3, 1)}
    return [made[hours] for hours in sorted(made)]


@pytest.fixture
def no_time(monkeypatch):
    monkeypatch.setattr(rechecks, "BUDGET_SECONDS", 0)
    monkeypatch.setattr(rechecks, "MIN_STEPS", 2)


def change(what, player, clock):
    match what:
        case "vacation":
            player.ok("PUT", "/me/vacation", {"days": 1})
        case "quiet hours":
            player.ok("PATCH", "/me", {"quiet_hours": {"start": "12:30", "end": "20:00"}})
        case "delete":
            answer = player.send("POST", "/me/deletion")
            assert (answer.status, answer.json, player.send("GET", "/me").status) == (200, {"status": "deleting"}, 401)
        case _:
            staff, until = new_player("mod", is_staff=True).user, clock.now + timedelta(days=1)
            sanctions.impose(staff=staff, player=player.user, kind=what, until=until, reason="Because")


def watch(matches):
    """Return a function that tells which of the games have changed."""

    def versions():
        return [Game.objects.get(pk=match.id).seq for match in matches]

    before = versions()
    return lambda: [now > then for now, then in zip(versions(), before, strict=True)]


def break_game(patch, match):
    save = LockedGame.save

    def failing(locked):
        if str(locked.game.pk) == match.id:
            raise ValueError("This game cannot be written.")
        save(locked)

    patch.setattr(LockedGame, "save", failing)


@pytest.mark.parametrize("what", CHANGES)
def test_the_request_updates_the_nearest_deadlines_and_the_sweep_the_rest(matches, no_time, clock, ann, what):
    changed = watch(matches)
    change(what, ann, clock)
    assert changed() == [True, True, False, False]
    clock.settle()
    finish_pending_deletions()
    finish_pending_deletions()
    assert (changed(), Recheck.objects.count(), is_deleted(ann.user)) == ([True] * 4, 0, what == "delete")


@pytest.mark.parametrize("what", CHANGES)
def test_a_game_that_is_locked_or_fails_holds_up_no_other(matches, at_once, monkeypatch, clock, ann, what):
    changed = watch(matches)
    break_game(monkeypatch, matches[1])
    with locked_game(matches[0].id):
        at_once(lambda: change(what, ann, clock))
    assert changed() == [False, False, True, True]


def test_deletions_that_keep_failing_hold_up_no_other_and_end_when_they_can(transactional_db, monkeypatch, clock, ann):
    stuck = [new_player(f"p{number}") for number in range(2, 13)]
    match = rigged(*stuck, ann)
    other = new_player("zoe")
    with monkeypatch.context() as patch:
        break_game(patch, match)
        patch.setattr("games.players.deletion.JOB_SECONDS", 60)
        patch.setattr("games.players.deletion.ATTEMPTS", 0)
        for player in (*stuck, other):
            change("delete", player, clock)
        finish_pending_deletions()
        assert [is_deleted(player.user) for player in (*stuck, other)] == [False] * 11 + [True]
    for _ in stuck:
        finish_pending_deletions()
    assert (all(is_deleted(player.user) for player in stuck), match.view(ann)["winner"]) == (True, 11)
