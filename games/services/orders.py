"""Storing standing orders. `flow` plays them."""

from collections.abc import Sequence
from uuid import UUID

from accounts.models import User
from games.engine.orders import Order
from games.selectors.state import GameState
from games.services import flow
from games.services.guards import require_playing
from games.services.moves import catch_up
from games.services.table import open_table
from perudo_api.common.problems import conflict


def store_orders(*, game_id: UUID, player: User, round_number: int, orders: Sequence[Order]) -> GameState:
    """Replace a player's orders. They name their round, so that they never meet dice that the player has not seen."""
    with open_table(game_id) as table:
        game, seat = table.game, table.require_seat(player)
        seen = game.round_number
        catch_up(table)
        require_playing(table, seat)
        if not round_number == seen == game.round_number:
            detail = f"The game is in round {game.round_number}, not {round_number}. Look at your new dice first."
            raise conflict("stale_turn", detail, turn=game.turn)
        table.round.hand_rows[seat.number].orders = [order.as_json() for order in orders]
        flow.welcome_back(table, seat)
        flow.follow_up(table)
    return table
