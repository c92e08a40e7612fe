"""Storing standing orders. `flow` plays them."""

from collections.abc import Sequence
from uuid import UUID

from accounts.models import User
from games.engine.orders import Order
from games.play import apply
from games.play.guards import require_playing
from games.play.locking import apply_queued_moves, locked_game
from games.play.presenters import Json
from games.play.state import GameState
from perudo_api.common.problems import conflict


def store_orders(*, game_id: UUID, player: User, round_number: int, orders: Sequence[Order]) -> GameState:
    """Replace a player's orders. They name their round, so that they never meet dice that the player has not seen."""
    with locked_game(game_id) as table:
        game, seat = table.game, table.require_seat(player)
        seen = game.round_number
        apply_queued_moves(table)
        require_playing(table, seat)
        if not round_number == seen == game.round_number:
            detail = f"The game is in round {game.round_number}, not {round_number}. Look at your new dice first."
            raise conflict("stale_turn", detail, turn=game.turn)
        table.round.hand_rows[seat.number].orders = [order.as_json() for order in orders]
        apply.end_substitution(table, seat)
        apply.apply_automatic_moves(table)
    return table


def orders_json(state: GameState, player: User) -> Json:
    seat = state.require_seat(player)
    if not state.game.running:
        return {"round": None, "orders": []}
    hand = state.round.hand_rows.get(seat.number)
    return {"round": state.round.row.number, "orders": hand.orders if hand else []}
