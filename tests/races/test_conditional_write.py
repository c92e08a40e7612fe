"""A move reads its game without a lock, and is stored only if no other writer has had the game since."""

from datetime import time, timedelta

import pytest
from django.db import DataError, connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import User
from games.clocks.in_flight import tracker
from games.clocks.sweep import process_due_game
from games.models import Game, Hand, StoredMove, Tournament
from games.moderation import groups
from games.play import locking, moves
from tests.support.match import DAY, rigged
from tests.support.tournament import Contest

THE_WRITE = r"WITH RECURSIVE condition"


def between_read_and_write(interleaver, move, other):
    return interleaver.run(move, other, before=0, only=THE_WRITE)


def test_orders_that_are_set_after_the_read_are_played(interleaver, ann, bo):
    """Orders change only a hand, and make no event."""
    match = rigged(ann, bo)
    answer, ordered = between_read_and_write(
        interleaver, lambda: match.send(ann, "1x2", turn=0), lambda: match.order(bo, ({"min": 1}, "dudo"))
    )
    assert (answer.status, ordered.status, answer.json["game"]["last_round"]["caller"]) == (201, 200, 1)
    assert not Hand.objects.exclude(orders=[])


def test_a_sweep_that_changes_nothing_still_makes_the_move_read_again(interleaver, ann, bo):
    """It has consumed the recheck for the next player's quiet hours, which the move's first read did not have."""
    match = rigged(ann, bo, clock={"turn_seconds": DAY})

    def set_quiet_hours():
        User.objects.filter(pk=bo.user.pk).update(quiet_start=time(0), quiet_end=time(8))
        process_due_game(match.id)

    between_read_and_write(interleaver, lambda: match.send(ann, "1x2", turn=0), set_quiet_hours)
    assert Game.objects.get().turn_clock["quiet"] == ["00:00:00", "08:00:00", "UTC"]


def test_a_name_that_is_hidden_after_the_read_is_not_in_the_answer(interleaver, clock, ann, bo):
    """Hiding a tournament renames its games without opening them."""
    [game, *_] = Contest(ann, [ann, bo], "league", name="Rude", rounds=2).start(clock).games()
    staff = User.objects.create_user("root", is_staff=True, is_superuser=True)
    answer, _ = between_read_and_write(
        interleaver,
        lambda: ann.send("POST", f"/games/{game['id']}/moves", {"type": "resign"}),
        lambda: groups.set_hidden(staff=staff, group=Tournament.objects.get(), hidden=True, reason="Its name."),
    )
    assert (game["name"][:4], answer.status, answer.json["game"]["name"]) == ("Rude", 201, "")


@pytest.mark.parametrize(("mine", "other", "status"), [("2x2", "2x2", 200), ("2x2", "dudo", 409), ("dudo", "2x2", 409)])
def test_the_later_of_two_devices_stores_nothing(interleaver, ann, bo, mine, other, status):
    match = rigged(ann, bo)
    match.play("1x2")
    late, first = between_read_and_write(
        interleaver, lambda: match.send(bo, mine, turn=1), lambda: match.send(bo, other, turn=1)
    )
    assert (late.status, first.status, StoredMove.objects.count()) == (status, 201, 2)
    assert match.view(bo) == first.json["game"]


def test_a_move_that_is_slow_to_decide_takes_no_time_from_the_next_player(clock, ann, bo, monkeypatch):
    match, apply, delays = rigged(ann, bo, clock={"turn_seconds": 60}), moves.apply_move, [0, 20]

    def slowly(*arguments):
        apply(*arguments)
        clock.skip(delays.pop())

    monkeypatch.setattr(moves, "apply_move", slowly)
    match.play("1x2")
    assert (delays, StoredMove.objects.count()) == ([], 1)
    assert match.deadline - timezone.now() > timedelta(seconds=60) - locking.LONGEST_WITHOUT_LOCK


def test_a_move_is_one_read_and_one_write_that_commits_by_itself(transactional_db, ann, bo):
    match = rigged(ann, bo)
    match.play("1x2")
    with CaptureQueriesContext(connection) as sent:
        assert match.send(bo, "dudo", turn=1).status == 201
    assert [query["sql"].split()[1] for query in sent] == ["requester", "RECURSIVE", "pg_notify(%s,"]


def test_a_game_that_cannot_be_read_with_the_token_is_still_a_failed_move_of_that_player(
    transactional_db, ann, bo, monkeypatch
):
    match, failed = rigged(ann, bo), []
    for name in ("_GAME", "_GAME_AS_TEXT"):
        monkeypatch.setattr(f"games.play.state.{name}", "SELECT length(%s::text) / 0")
    monkeypatch.setattr(tracker, "move_failed", failed.append)
    with pytest.raises(DataError):
        match.send(ann, "1x2", turn=0)
    assert [(move.game_id, move.user_id) for move in failed] == [(match.id, ann.user.pk)]
