"""What a player has sent, shown to that player alone."""

from uuid import UUID

from accounts.models import User
from games.models import StoredMove
from games.models.move import OWN_SOURCES, MoveStatus
from games.selectors.state import GameState
from games.selectors.views import Json
from perudo_api.common.problems import not_found


def find_receipt(*, game_id: UUID, move_id: UUID, player: User) -> StoredMove:
    move = StoredMove.objects.filter(pk=move_id, game=game_id, source__in=OWN_SOURCES).first()
    if move and move.sender_id == player.pk:
        return move
    if move and move.sender_id is None and player.seats.filter(game=game_id, number=move.seat).exists():
        return move
    raise not_found("You sent no such move in this game.")


def receipt_view(move: StoredMove) -> Json:
    error = move.error if move.status == MoveStatus.REJECTED else None
    return {"id": str(move.id), "status": move.status, "error": error}


def orders_view(state: GameState, player: User) -> Json:
    seat = state.require_seat(player)
    if not state.game.running:
        return {"round": None, "orders": []}
    hand = state.round.hand_rows.get(seat.number)
    return {"round": state.round.row.number, "orders": hand.orders if hand else []}
