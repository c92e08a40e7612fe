"""A player's move, at once or queued. Both pass the same checks and the same way through."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import Q

from accounts.models import User
from games.engine.legal import refusal
from games.engine.moves import Move, MoveType
from games.models import Seat, StoredMove
from games.models.game import Status
from games.models.move import OWN_SOURCES, MoveStatus, Source
from games.selectors.state import GameState
from games.services import flow
from games.services.guards import as_problem, not_active, stale_turn
from games.services.table import Table, open_table
from perudo_api.common.problems import Problem, conflict, rate_limited

MAX_QUEUED = 20  # By one player in one game.


@dataclass(frozen=True, slots=True)
class Played:
    move: StoredMove
    state: GameState
    repeated: bool = False


def play(*, game_id: UUID, player: User, move: Move, turn: int | None) -> Played:
    """Apply one move, or return the first result if it was sent before. Only a resignation may have no `turn`."""
    with open_table(game_id) as table:
        seat = table.require_seat(player)
        if first := _sent_before(table, seat, move, turn):
            return Played(first, table, repeated=True)
        premature = _from_the_future(table, turn)
        catch_up(table)
        if not (problem := _why_not(table, seat, move, turn) or premature):
            made = flow.new_move(table, seat.number, move, Source.PLAYER)
            flow.make_move(table, made)
            return Played(made, table)
    raise problem  # After the commit: the queued moves that went first stand.


def enqueue(*, game_id: UUID, player: User, move: Move, turn: int | None) -> Played:
    """Store a move for a worker to apply."""
    with open_table(game_id) as table:
        game, seat = table.game, table.require_seat(player)
        if first := _sent_before(table, seat, move, turn):
            return Played(first, table, repeated=True)
        queue = game.moves.filter(status=MoveStatus.QUEUED)
        if game.queued >= MAX_QUEUED and queue.filter(sender_id=player.pk).count() >= MAX_QUEUED:
            raise rate_limited(f"You have {MAX_QUEUED} moves queued in this game. Wait for their receipts.", 1)
        game.queued += 1
        row = flow.new_move(table, seat.number, move, Source.PLAYER)
        row.status, row.turn, row.place_in_queue, row.sender_id = MoveStatus.QUEUED, turn, game.queued, player.pk
        # By the time a worker comes, the game may have reached that turn: a position that the sender never saw.
        if problem := _from_the_future(table, turn) if game.running else not_active(table):
            row.error = (_why_not(table, seat, move, turn) or problem).as_json()
        return Played(row, table)


def catch_up(table: Table) -> None:
    """Do what came before now and a worker has not yet done: end a pause that is over, and play the queue."""
    game = table.game
    if game.status == Status.PAUSED and game.pause_until and game.pause_until <= table.now:
        flow.resume(table, game.pause_until)
    if not game.queued:
        return
    for row in game.moves.filter(status=MoveStatus.QUEUED).order_by("place_in_queue"):
        table.watch(row)
        if row.error is None and (problem := _why_not(table, table.seats[row.seat], row.move, row.turn)):
            row.error = problem.as_json()
        if row.error is None:
            flow.make_move(table, row)
        else:
            row.status = MoveStatus.REJECTED
    game.queued = 0


def _from_the_future(table: Table, turn: int | None) -> Problem | None:
    return stale_turn(table, turn) if turn is not None and turn > table.game.turn else None


def _why_not(table: Table, seat: Seat, move: Move, turn: int | None) -> Problem | None:
    game = table.game
    if not (game.running if move.type == MoveType.RESIGN else game.status == Status.ACTIVE):
        return not_active(table)
    if seat.out:
        return conflict("not_playing", "You are out of this game.")
    if turn is not None and turn != game.turn:
        return stale_turn(table, turn)
    refused = refusal(table.position, seat.number, move)
    return as_problem(refused) if refused else None


def _sent_before(table: Table, seat: Seat, move: Move, turn: int | None) -> StoredMove | None:
    """A stand-in's move is not the player's own, even if it is the same. A standing order's is."""
    game, resigns = table.game, move.type == MoveType.RESIGN
    past = seat.out == "resigned" if resigns else turn is not None and turn < game.turn
    if not (past or game.queued):
        return None
    same = game.moves.filter(type=move.type.value, quantity=move.quantity, face=move.face)
    if game.rules.palifico != "automatic":  # There, declaring it changes nothing.
        same = same.filter(palifico=move.palifico)
    applied = Q(status=MoveStatus.APPLIED, seat=seat.number, source__in=OWN_SOURCES) & (
        Q() if resigns else Q(turn=turn)
    )
    return same.filter(applied | Q(status=MoveStatus.QUEUED, sender_id=seat.user_id, turn=turn)).first()
