"""A pause: all remaining players agree to it, any of them can end it, and it always has an end."""

from datetime import datetime, timedelta
from uuid import UUID

from accounts.models import User
from games.models.game import Status
from games.play import apply, turns
from games.play.guards import not_active, require_playing, require_slow
from games.play.locking import apply_queued_moves, locked_game
from games.play.state import GameState
from games.play.store import LockedGame
from perudo_api.common.json_types import format_time
from perudo_api.common.problems import forbidden, invalid_field

DEFAULT_PAUSE = timedelta(days=7)
MAX_PAUSE = timedelta(days=30)


def agree_to_pause(*, game_id: UUID, player: User, until: datetime | None) -> GameState:
    """Agree to the pause that is proposed. Another `until` is a new proposal, to which nobody else has agreed yet."""
    with locked_game(game_id) as table:
        game, seat = table.game, table.require_seat(player)
        apply_queued_moves(table)
        require_playing(table, seat)
        require_slow(table)
        _refuse_a_moderators(table)
        proposed = game.pause_until if game.pause_until and game.pause_until > table.now else None
        until = (until or proposed or table.now + DEFAULT_PAUSE).replace(microsecond=0)
        if until != proposed:
            if game.status == Status.PAUSED:
                raise not_active(table)
            if not table.now < until <= table.now + MAX_PAUSE:
                raise invalid_field("until", f"Give a time within the next {MAX_PAUSE.days} days.")
            game.pause_until, game.pause_votes = until, []
        apply.end_substitution(table, seat)
        if seat.number not in game.pause_votes:
            game.pause_votes = sorted([*game.pause_votes, seat.number])
            table.emit("pause_agreed", seat=seat.number, until=format_time(until))
        turns.pause_if_agreed(table)
    return table


def end_pause(*, game_id: UUID, player: User) -> GameState:
    """End the pause, or turn down the proposal. With neither, nothing changes."""
    with locked_game(game_id) as table:
        game, seat = table.game, table.require_seat(player)
        apply_queued_moves(table)
        require_playing(table, seat)
        _refuse_a_moderators(table)
        if game.status == Status.PAUSED:
            apply.resume_game(table, table.now)
        elif game.pause_until and game.pause_until > table.now:
            game.pause_until, game.pause_votes = None, []
            table.emit("pause_declined", seat=seat.number)
    return table


def _refuse_a_moderators(table: LockedGame) -> None:
    """A pause to which no player has agreed is a moderator's."""
    if table.game.status == Status.PAUSED and not table.game.pause_votes:
        raise forbidden(f"A moderator has paused this game, until {format_time(table.game.pause_until)} at the latest.")
