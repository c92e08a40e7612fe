"""What a host can do before the start."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from accounts.models import User
from games.lobby import seats
from games.models import Invitation
from games.play.guards import require_free_seat, require_host, require_waiting
from games.play.locking import locked_game
from games.play.state import GameState
from games.play.store import LockedGame
from perudo_api.common.problems import invalid_field


def cancel_game(*, game_id: UUID, host: User) -> GameState:
    with hosted_lobby(game_id, host) as table:
        seats.cancel(table, "by_host")
    return table


def add_bot(*, game_id: UUID, host: User, level: str) -> GameState:
    with hosted_lobby(game_id, host) as table:
        require_free_seat(table)
        seats.take_seat(table, bot=level)
    return table


def remove_player(*, game_id: UUID, host: User, seat_number: int) -> GameState:
    """A person who is removed comes back only by a new invitation."""
    with hosted_lobby(game_id, host) as table:
        if seat_number >= len(table.seats) or seat_number == table.game.host:
            raise invalid_field("seat", "Give the seat of another player.")
        seat = table.seats[seat_number]
        if seat.user_id:
            table.game.turned_away = [*table.game.turned_away[-99:], seat.user_id]
            table.game.invitations.filter(user=seat.user).exclude(state=Invitation.State.PENDING).update(
                state=Invitation.State.WITHDRAWN
            )
        seats.remove_seat(table, seat)
    return table


@contextmanager
def hosted_lobby(game_id: UUID, host: User) -> Iterator[LockedGame]:
    with locked_game(game_id) as table:
        require_host(table, table.require_seat(host))
        require_waiting(table)
        yield table
