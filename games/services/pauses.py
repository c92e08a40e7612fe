"""A pause: all remaining players agree to it, any of them can end it, and it always has an end."""

from datetime import datetime, timedelta
from uuid import UUID

from accounts.models import User
from games.models.game import Status
from games.selectors.state import GameState
from games.services import flow, turns
from games.services.guards import not_active, require_playing, require_slow
from games.services.moves import catch_up
from games.services.table import Table, open_table
from perudo_api.common.problems import forbidden, invalid_field
from perudo_api.common.times import stamp

USUAL_PAUSE = timedelta(days=7)
LONGEST_PAUSE = timedelta(days=30)


def agree_to_pause(*, game_id: UUID, player: User, until: datetime | None) -> GameState:
    """Agree to the pause that is proposed. Another `until` is a new proposal, to which nobody else has agreed yet."""
    with open_table(game_id) as table:
        game, seat = table.game, table.require_seat(player)
        catch_up(table)
        require_playing(table, seat)
        require_slow(table)
        _refuse_a_moderators(table)
        proposed = game.pause_until if game.pause_until and game.pause_until > table.now else None
        until = (until or proposed or table.now + USUAL_PAUSE).replace(microsecond=0)
        if until != proposed:
            if game.status == Status.PAUSED:
                raise not_active(table)
            if not table.now < until <= table.now + LONGEST_PAUSE:
                raise invalid_field("until", f"Give a time within the next {LONGEST_PAUSE.days} days.")
            game.pause_until, game.pause_votes = until, []
        flow.welcome_back(table, seat)
        if seat.number not in game.pause_votes:
            game.pause_votes = sorted([*game.pause_votes, seat.number])
            table.emit("pause_agreed", seat=seat.number, until=stamp(until))
        turns.pause_if_agreed(table)
    return table


def end_pause(*, game_id: UUID, player: User) -> GameState:
    """End the pause, or turn down the proposal. With neither, nothing changes."""
    with open_table(game_id) as table:
        game, seat = table.game, table.require_seat(player)
        catch_up(table)
        require_playing(table, seat)
        _refuse_a_moderators(table)
        if game.status == Status.PAUSED:
            flow.resume(table, table.now)
        elif game.pause_until and game.pause_until > table.now:
            game.pause_until, game.pause_votes = None, []
            table.emit("pause_declined", seat=seat.number)
    return table


def _refuse_a_moderators(table: Table) -> None:
    """A pause to which no player has agreed is a moderator's."""
    if table.game.status == Status.PAUSED and not table.game.pause_votes:
        raise forbidden(f"A moderator has paused this game, until {stamp(table.game.pause_until)} at the latest.")
