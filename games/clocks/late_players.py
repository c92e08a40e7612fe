"""What the host of a slow, private game can do for a player who is late."""

from dataclasses import replace
from uuid import UUID

from accounts.models import User
from games.engine.pace import DAY
from games.models.game import Visibility
from games.play import apply, turns
from games.play.guards import require_host, require_playing, require_running, require_slow, stale_turn
from games.play.locking import apply_queued_moves, locked_game
from games.play.state import GameState
from games.play.store import LockedGame
from perudo_api.common.problems import conflict, invalid_field

MAX_EXTRA_SECONDS = 30 * DAY  # In one turn.


def extend_deadline(*, game_id: UUID, player: User, seconds: int, turn: int | None) -> GameState:
    with locked_game(game_id) as table:
        _require_power(table, player)
        if turn is not None and turn != table.game.turn:
            raise stale_turn(table, turn)
        add_time(table, seconds)
    return table


def add_time(table: LockedGame, seconds: int) -> None:
    clock = table.clock
    if seconds > (left := MAX_EXTRA_SECONDS - clock.extra_seconds):
        raise invalid_field("seconds", f"A turn is extended by 30 days at most. This one can take {left} more.")
    turns.set_clock(table, replace(clock, extra_seconds=clock.extra_seconds + seconds))


def substitute(*, game_id: UUID, player: User, seat_number: int) -> GameState:
    """Hand a seat to the stand-in. Its player must have gone silent, or a host could unseat a rival at will."""
    with locked_game(game_id) as table:
        _require_power(table, player)
        seat = table.seats[seat_number] if seat_number < len(table.seats) else None
        if seat is None or seat.bot or seat.out or seat.number == table.game.host:
            raise invalid_field("seat", "Give the seat of another person who is still in the game.")
        if not seat.substituted:
            late = seat is table.mover and 2 * table.clock.used(table.now) >= table.game.pace.turn_seconds
            if not (late or seat.timeouts):
                raise conflict("player_present", "Wait until this player has timed out, or used half of a turn.")
            seat.substituted = True
            table.emit("seat_substituted", seat=seat.number)
            turns.schedule_bots(table)
            turns.pause_if_agreed(table)
    return table


def reclaim_seat(*, game_id: UUID, player: User) -> GameState:
    with locked_game(game_id) as table:
        seat = table.require_seat(player)
        apply_queued_moves(table)
        require_playing(table, seat)
        apply.end_substitution(table, seat)
    return table


def _require_power(table: LockedGame, player: User) -> None:
    require_host(table, table.require_seat(player))
    apply_queued_moves(table)
    require_running(table)
    require_slow(table)
    if table.game.visibility != Visibility.PRIVATE or table.game.rated:
        raise conflict("not_offered", "A host can do this only in a private game that is not rated.")
    turns.refresh_clock(table)
