"""Opening a game for writing. Every writer comes through here, and gets the game with its queued moves applied."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from datetime import timedelta
from typing import TypeVar
from uuid import UUID

from django.db import connection, transaction
from django.utils import timezone

from games.models.game import Status
from games.models.move import MoveStatus
from games.play.apply import apply_move, resume_game
from games.play.guards import check_move
from games.play.state import GameState, load_state, no_such_game
from games.play.store import BY_ID, LockedGame, lock_first
from games.play.turns import refresh_clock
from perudo_api.common.database.writing import ConditionFailed

Result = TypeVar("Result")

# A turn begins at `LockedGame.now`. After a longer delay, the next player would have lost that time.
LONGEST_WITHOUT_LOCK = timedelta(seconds=1)


def change_game(game_id: UUID, change: Callable[[LockedGame], Result], *, loaded: GameState | None = None) -> Result:
    """Do as `locked_game` does, in one read and one write unless another writer interferes. `loaded` saves the read.

    `change` first runs without the lock. If that cannot be saved, it runs again with the lock, on a new copy of the
    game. So it must write nothing by itself.
    """
    state = loaded or load_state(game_id)
    if not state.game.queued:  # The queue is read by another statement, which only the lock keeps consistent.
        unlocked = _opened(state, apply_queue=True)
        result = change(unlocked)
        if timezone.now() - unlocked.now <= LONGEST_WITHOUT_LOCK:
            # One statement needs no transaction, but its failure must not abort the caller's.
            with suppress(ConditionFailed), transaction.atomic() if connection.in_atomic_block else nullcontext():
                unlocked.save(lock=True)
                return result
    with locked_game(game_id) as locked:
        return change(locked)


@contextmanager
def locked_game(game_id: UUID, *, apply_queue: bool = True) -> Iterator[LockedGame]:
    """Lock a game, and save its changes in the same transaction. An exception rolls everything back.

    Pass `apply_queue=False` only in order to add to the queue, to discard it, or to leave moves to a writer.
    """
    with transaction.atomic():
        if not lock_first(BY_ID, str(game_id)):
            raise no_such_game()
        with already_locked_game(game_id, apply_queue=apply_queue) as locked:
            yield locked


@contextmanager
def already_locked_game(game_id: UUID, *, apply_queue: bool = True) -> Iterator[LockedGame]:
    """Like `locked_game`, for a caller that has picked and locked the game with `lock_first`."""
    locked = _opened(load_state(game_id), apply_queue=apply_queue)
    yield locked
    locked.save()


def _opened(state: GameState, *, apply_queue: bool) -> LockedGame:
    locked = LockedGame(state)
    if apply_queue:
        if locked.predates_outage:
            refresh_clock(locked)
        apply_queued_moves(locked)
    return locked


def apply_queued_moves(locked: LockedGame) -> None:
    """Do what should have happened before now but no worker has done yet: end an expired pause, and play the queue."""
    game = locked.game
    if game.status == Status.PAUSED and game.pause_until and game.pause_until <= game.cap(locked.now):
        resume_game(locked, game.pause_until)
    if not game.queued:
        return
    for row in game.moves.filter(status=MoveStatus.QUEUED).order_by("place_in_queue"):
        locked.track(row)
        if row.error is None and (problem := check_move(locked, locked.seats[row.seat], row.move, row.turn)):
            row.error = problem.as_json()
        if row.error is None:
            apply_move(locked, row)
        else:
            row.status = MoveStatus.REJECTED
    game.queued = 0
