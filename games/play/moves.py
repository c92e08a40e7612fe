"""A player's move, at once or queued. Both pass the same checks and the same way through.

MERGED: What a player has sent, shown to that player alone.

MERGED: A resignation names no turn, so these tell whether one may date from before a restore.
"""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import Q

from accounts.models import User
from games.engine.moves import Move, MoveType
from games.models import Event, Seat, StoredMove
from games.models.game import RUNNING
from games.models.move import OWN_SOURCES, MoveStatus, Source
from games.play import apply
from games.play.guards import not_active, stale_turn
from games.play.locking import apply_queued_moves, check_move, locked_game
from games.play.presenters import Json
from games.play.state import GameState
from games.play.store import LockedGame
from perudo_api.common.problems import Problem, conflict, not_found, rate_limited

MAX_QUEUED = 20  # By one player in one game.


@dataclass(frozen=True, slots=True)
class MoveResult:
    move: StoredMove
    state: GameState
    repeated: bool = False


def submit_move(*, game_id: UUID, player: User, move: Move, turn: int | None) -> MoveResult:
    """Apply one move, or return the first result if it was sent before. Only a resignation may have no `turn`."""
    with locked_game(game_id) as table:
        seat = table.require_seat(player)
        if first := _find_duplicate(table, seat, move, turn):
            return MoveResult(first, table, repeated=True)
        premature = _check_turn_is_reached(table, turn)
        apply_queued_moves(table)
        if not (problem := check_move(table, seat, move, turn) or premature):
            made = apply.new_move(table, seat.number, move, Source.PLAYER)
            apply.apply_move(table, made)
            return MoveResult(made, table)
    raise problem  # After the commit: the queued moves that went first stand.


def queue_move(*, game_id: UUID, player: User, move: Move, turn: int | None) -> MoveResult:
    """Store a move for a worker to apply."""
    with locked_game(game_id) as table:
        game, seat = table.game, table.require_seat(player)
        if first := _find_duplicate(table, seat, move, turn):
            return MoveResult(first, table, repeated=True)
        queue = game.moves.filter(status=MoveStatus.QUEUED)
        if game.queued >= MAX_QUEUED and queue.filter(sender_id=player.pk).count() >= MAX_QUEUED:
            raise rate_limited(f"You have {MAX_QUEUED} moves queued in this game. Wait for their receipts.", 1)
        game.queued += 1
        row = apply.new_move(table, seat.number, move, Source.PLAYER)
        row.status, row.turn, row.place_in_queue, row.sender_id = MoveStatus.QUEUED, turn, game.queued, player.pk
        # By the time a worker comes, the game may have reached that turn: a position that the sender never saw.
        if problem := _check_turn_is_reached(table, turn) if game.running else not_active(table):
            row.error = (check_move(table, seat, move, turn) or problem).as_json()
        return MoveResult(row, table)


def _check_turn_is_reached(table: LockedGame, turn: int | None) -> Problem | None:
    return stale_turn(table, turn) if turn is not None and turn > table.game.turn else None


def _find_duplicate(table: LockedGame, seat: Seat, move: Move, turn: int | None) -> StoredMove | None:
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


def find_receipt(*, game_id: UUID, move_id: UUID, player: User) -> StoredMove:
    move = StoredMove.objects.filter(pk=move_id, game=game_id, source__in=OWN_SOURCES).first()
    if move and move.sender_id == player.pk:
        return move
    if move and move.sender_id is None and player.seats.filter(game=game_id, number=move.seat).exists():
        return move
    raise not_found("You sent no such move in this game.")


def receipt_json(move: StoredMove) -> Json:
    error = move.error if move.status == MoveStatus.REJECTED else None
    return {"id": str(move.id), "status": move.status, "error": error}


def restored_since(game_id: UUID, moment: datetime) -> bool:
    return Event.objects.filter(game=game_id, type="game_restored", at__gt=moment).exists()


def require_restore_seen(*, game_id: UUID, player: User) -> None:
    """A move of their own since the restore shows that a player knows of it."""
    playing = Seat.objects.filter(game=game_id, user=player, out="", game__status__in=RUNNING)
    if not (seat := playing.exclude(game__redeals=[]).select_related("game").first()):
        return
    game = seat.game
    own = game.moves.filter(status=MoveStatus.APPLIED, source=Source.PLAYER, seat=seat.number)
    if not own.filter(turn__gte=game.redeals[-1]["turn"]).exists():
        detail = "This game was restored from a backup. Look at it again. To resign even so, send its `turn` too."
        raise conflict("stale_turn", detail, turn=game.turn)
