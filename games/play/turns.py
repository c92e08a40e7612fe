"""The clock of the turn in play: starting it, keeping it true, and stopping it.

MERGED: A player's quiet hours, as the engine takes them.
"""

from datetime import datetime, timedelta

from accounts.models import User
from games.engine.clock import Reason, TurnClock
from games.engine.legal import legal
from games.engine.quiet import QuietHours
from games.models import Seat, StoredMove
from games.models.game import Status
from games.play.outages import uptime
from games.play.store import LockedGame
from perudo_api.common.json_types import format_time

BOT_DELAY = timedelta(seconds=3)


def begin_turn(table: LockedGame) -> None:
    game = table.game
    game.to_move = table.position.to_move
    clock = _new_clock(table)
    game.turn_clock, game.deadline = clock.as_json(), clock.deadline
    schedule_bots(table)
    table.emit("turn_started", turn=game.turn, seat=game.to_move, deadline=format_time(game.deadline))


def restart_clock(table: LockedGame) -> None:
    """A player who takes a turn over from their substitute gets all of it."""
    set_clock(table, _new_clock(table))


def end_turn(table: LockedGame, move: StoredMove) -> None:
    """Charge the bank for any overrun, and keep the clock's story with the move that stopped it."""
    seat, clock = table.mover, table.clock
    if seat.bot:
        return
    if clock.bank_left(move.received_at) < seat.bank_seconds and not seat.substituted:
        clock = _with_vacation(table, clock).with_outages(uptime(table, since=clock.began, now=table.now).outages)
        if (left := clock.bank_left(move.received_at)) < seat.bank_seconds:
            seat.bank_seconds = left
            table.emit("bank_spent", seat=seat.number, bank_seconds=left)
    move.clock_seat, move.clock = seat.number, clock.as_json()


def set_clock(table: LockedGame, clock: TurnClock) -> None:
    game, deadline = table.game, clock.deadline
    if deadline != game.deadline:
        table.emit("deadline_changed", deadline=format_time(deadline))
    game.turn_clock, game.deadline = clock.as_json(), deadline


def refresh_clock(table: LockedGame) -> datetime:
    """Take in what has changed outside the game. Return the moment up to which the clock can be trusted."""
    announce_vacations(table)
    known = uptime(table, since=table.clock.began, now=table.now)
    clock = table.clock.with_quiet(_quiet_hours(table), table.now)
    set_clock(table, _with_vacation(table, clock).with_outages(known.outages))
    return known.horizon


def announce_vacations(table: LockedGame) -> None:
    def ahead(moment: datetime | None) -> datetime | None:
        return moment if moment and moment > table.now else None

    for seat in table.seats:
        until = ahead(seat.user.vacation_until) if seat.user and table.game.pace.allows_vacation else None
        if until != ahead(seat.vacation_until):
            seat.vacation_until = until
            table.emit("vacation_changed", seat=seat.number, until=format_time(until))


def schedule_bots(table: LockedGame) -> None:
    """Set when the bots get their say: at once, unless a person could still call out of turn."""
    position, mover = table.position, table.mover

    def could_call(seat: Seat) -> bool:
        options = legal(position, seat.number)
        return seat is not mover and (options.calza or options.dudo)

    table.game.bots_at = None
    if mover.automatic or any(seat.bot and could_call(seat) for seat in table.seats):
        polite = any(not seat.automatic and could_call(seat) for seat in table.seats)
        table.game.bots_at = table.now + BOT_DELAY * polite


def pause_if_agreed(table: LockedGame) -> None:
    game = table.game
    if game.status != Status.ACTIVE or game.pause_until is None or game.pause_until <= table.now:
        return
    if all(seat.number in game.pause_votes for seat in table.seats if seat.dice and not seat.automatic):
        begin_pause(table)


def begin_pause(table: LockedGame) -> None:
    game = table.game
    assert game.pause_until
    game.status = Status.PAUSED
    table.emit("game_paused", until=format_time(game.pause_until), agreed=game.pause_votes)
    set_clock(table, table.clock.with_stop(Reason.PAUSE, table.now, game.pause_until))


def stop_clocks(table: LockedGame) -> None:
    game = table.game
    game.to_move = game.turn_clock = game.deadline = game.bots_at = game.pause_until = None
    game.pause_votes = []


def _new_clock(table: LockedGame) -> TurnClock:
    game = table.game
    clock = TurnClock(table.now, game.pace.turn_seconds, table.mover.bank_seconds, quiet=_quiet_hours(table))
    if game.status == Status.PAUSED and game.pause_until:
        clock = clock.with_stop(Reason.PAUSE, table.now, game.pause_until)
    return _with_vacation(table, clock)


def _quiet_hours(table: LockedGame) -> QuietHours | None:
    return quiet_hours(table.mover.user) if table.game.pace.slow else None


def _with_vacation(table: LockedGame, clock: TurnClock) -> TurnClock:
    user = table.mover.user
    if table.game.pace.allows_vacation and user and user.vacation_from and user.vacation_until:
        return clock.with_stop(Reason.VACATION, user.vacation_from, user.vacation_until)
    return clock


def quiet_hours(user: User | None) -> QuietHours | None:
    if user is None or user.quiet_start is None or user.quiet_end is None:
        return None
    return QuietHours(user.quiet_start, user.quiet_end, user.timezone)
