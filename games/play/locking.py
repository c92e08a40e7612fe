from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db import transaction

from games.engine.legal import refusal
from games.engine.moves import Move, MoveType
from games.models import Seat
from games.models.game import Status
from games.models.move import MoveStatus
from games.play import apply
from games.play.guards import as_problem, not_active, stale_turn
from games.play.state import load_state, no_such_game
from games.play.store import BY_ID, LockedGame, lock_first
from perudo_api.common.problems import Problem, conflict


@contextmanager
def locked_game(game_id: UUID) -> Iterator[LockedGame]:
    """Lock a game, and store its changes in the same transaction. An exception leaves it as it was."""
    with transaction.atomic():
        if not lock_first(BY_ID, str(game_id)):
            raise no_such_game()
        table = LockedGame(load_state(game_id))
        yield table
        table.save()


def apply_queued_moves(table: LockedGame) -> None:
    """Do what came before now and a worker has not yet done: end a pause that is over, and play the queue."""
    game = table.game
    if game.status == Status.PAUSED and game.pause_until and game.pause_until <= table.now:
        apply.resume_game(table, game.pause_until)
    if not game.queued:
        return
    for row in game.moves.filter(status=MoveStatus.QUEUED).order_by("place_in_queue"):
        table.watch(row)
        if row.error is None and (problem := check_move(table, table.seats[row.seat], row.move, row.turn)):
            row.error = problem.as_json()
        if row.error is None:
            apply.apply_move(table, row)
        else:
            row.status = MoveStatus.REJECTED
    game.queued = 0


def check_move(table: LockedGame, seat: Seat, move: Move, turn: int | None) -> Problem | None:
    game = table.game
    if not (game.running if move.type == MoveType.RESIGN else game.status == Status.ACTIVE):
        return not_active(table)
    if seat.out:
        return conflict("not_playing", "You are out of this game.")
    if turn is not None and turn != game.turn:
        return stale_turn(table, turn)
    refused = refusal(table.position, seat.number, move)
    return as_problem(refused) if refused else None
