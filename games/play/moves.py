"""A player's move, applied at once or queued for a worker, and its receipt. Both ways run the same checks."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Annotated, TypedDict
from uuid import UUID

from django.db.models import Q

from accounts.models import User
from games.engine.moves import Move, MoveType
from games.models import Event, Seat, StoredMove
from games.models.game import RUNNING
from games.models.move import OWN_SOURCES, MoveStatus, Source
from games.play.apply import apply_move, new_move
from games.play.events import GameRestored
from games.play.guards import check_before_end, check_move, not_active, stale_turn
from games.play.locking import change_game, locked_game
from games.play.state import GameState
from games.play.store import LockedGame
from perudo_api.common.error_catalogue import in_language
from perudo_api.common.error_texts import ErrorText
from perudo_api.common.languages import LANGUAGES
from perudo_api.common.problems import Problem, ProblemJson, conflict, not_found, rate_limited

MAX_QUEUED = 20  # By one player in one game.


class MoveStateJson(TypedDict):
    id: str
    status: Annotated[str, MoveStatus]


class ReceiptJson(MoveStateJson):
    error: Annotated[ProblemJson | None, "Why it was rejected."]


@dataclass(frozen=True, slots=True)
class MoveResult:
    move: StoredMove
    state: GameState
    repeated: bool = False


def submit_move(
    *,
    game_id: UUID,
    player: User,
    move: Move,
    turn: int | None,
    arrived_at: datetime | None = None,
    loaded: GameState | None = None,
) -> MoveResult:
    """Apply one move. It is idempotent: a retry gets the first result. Only a resignation may have no `turn`."""

    def play(locked: LockedGame) -> MoveResult | Problem:
        seat = locked.require_seat(player)
        if first := _find_duplicate(locked, seat, move, turn):
            return MoveResult(first, locked, repeated=True)
        late = check_before_end(locked)
        if problem := late or check_move(locked, seat, move, turn) or _check_turn_was_reached(locked, turn):
            return problem
        made = _players_move(locked, seat, move, arrived_at)
        apply_move(locked, made)
        return MoveResult(made, locked)

    if isinstance(result := change_game(game_id, play, loaded=loaded), Problem):
        raise result  # Raised after the commit, so that the queued moves that were applied first are kept.
    return result


def queue_move(
    *, game_id: UUID, player: User, move: Move, turn: int | None, arrived_at: datetime | None = None
) -> MoveResult:
    """Store a move for a worker to apply."""
    with locked_game(game_id, apply_queue=False) as locked:
        game, seat = locked.game, locked.require_seat(player)
        if first := _find_duplicate(locked, seat, move, turn):
            return MoveResult(first, locked, repeated=True)
        queue = game.moves.filter(status=MoveStatus.QUEUED)
        if game.queued >= MAX_QUEUED and queue.filter(sender_id=player.pk).count() >= MAX_QUEUED:
            detail = ErrorText(
                "too_many_queued_moves",
                "You have {most} moves queued in this game. Wait for their receipts.",
                most=MAX_QUEUED,
            )
            raise rate_limited(detail, 1)
        game.queued += 1
        row = _players_move(locked, seat, move, arrived_at)
        row.status, row.turn, row.place_in_queue, row.sender_id = MoveStatus.QUEUED, turn, game.queued, player.pk
        # The rejection is recorded now. By the time a worker runs, the game may have started or reached that turn,
        # and the move would then land on a position that its sender never saw.
        if late := check_before_end(locked):
            row.error = late.as_json()
        elif problem := _check_turn_was_reached(locked, turn) if game.running else not_active(locked):
            row.error = (check_move(locked, seat, move, turn) or problem).as_json()
        return MoveResult(row, locked)


def _players_move(locked: LockedGame, seat: Seat, move: Move, arrived_at: datetime | None) -> StoredMove:
    """The time that a move waited for a thread or a lock is not charged to its player's bank."""
    row = new_move(locked, seat.number, move, Source.PLAYER)
    if arrived_at and locked.game.running and locked.now - arrived_at > timedelta(seconds=1):
        row.received_at = max(arrived_at, locked.clock.began)
    return row


def _check_turn_was_reached(locked: LockedGame, turn: int | None) -> Problem | None:
    if turn is not None and turn > locked.turn_when_locked:
        return stale_turn(locked, turn, current=locked.turn_when_locked)
    return None


def _find_duplicate(locked: LockedGame, seat: Seat, move: Move, turn: int | None) -> StoredMove | None:
    """Find this move among the player's own, as they were stored when the lock was taken.

    A move made by their standing order counts as their own. The same move made by a stand-in does not.
    """
    game, resigns = locked.game, move.type == MoveType.RESIGN
    past = seat.out == "resigned" if resigns else turn is not None and turn < game.turn
    if not (past or locked.queued_when_locked):
        return None
    same = game.moves.filter(type=move.type.value, quantity=move.quantity, face=move.face)
    if game.rules.palifico != "automatic":  # Under automatic palifico, declaring it makes no difference.
        same = same.filter(palifico=move.palifico)
    applied = Q(status=MoveStatus.APPLIED, seat=seat.number, source__in=OWN_SOURCES)
    if not resigns:
        applied &= Q(turn=turn)
    return same.filter(applied | Q(status=MoveStatus.QUEUED, sender_id=seat.user_id, turn=turn)).first()


def find_receipt(*, game_id: UUID, move_id: UUID, player: User) -> StoredMove:
    move = StoredMove.objects.filter(pk=move_id, game=game_id, source__in=OWN_SOURCES).first()
    if move and move.sender_id == player.pk:
        return move
    if move and move.sender_id is None and player.seats.filter(game=game_id, number=move.seat).exists():
        return move
    raise not_found(ErrorText("unknown_move", "You sent no such move in this game."))


def receipt_json(move: StoredMove, language: str = LANGUAGES[0]) -> ReceiptJson:
    error = in_language(move.error, language) if move.error and move.status == MoveStatus.REJECTED else None
    return {"id": str(move.id), "status": move.status, "error": error}


def restored_since(game_id: UUID, moment: datetime) -> bool:
    return Event.objects.filter(game=game_id, type=GameRestored.type, at__gt=moment).exists()


def require_restore_seen(*, game_id: UUID, player: User) -> None:
    """Refuse a resignation with no `turn` that may have been sent before the game was restored from a backup.

    A player who has moved since the restore is known to have seen it.
    """
    playing = Seat.objects.filter(game=game_id, user=player, out="", game__status__in=RUNNING)
    if not (seat := playing.exclude(game__redeals=[]).select_related("game").first()):
        return
    game = seat.game
    own = game.moves.filter(status=MoveStatus.APPLIED, source=Source.PLAYER, seat=seat.number)
    if not own.filter(turn__gte=game.redeals[-1]["turn"]).exists():
        detail = ErrorText(
            "resign_after_restore",
            "This game was restored from a backup. Look at it again. To resign even so, send its `turn` too.",
        )
        raise conflict("stale_turn", detail, turn=game.turn)
