"""Refusals that several services share."""

from django.utils import timezone

from accounts.models import User
from games.engine.errors import Refusal
from games.models import Seat
from games.models.game import Status
from games.play.store import LockedGame
from perudo_api.common.json_types import format_time
from perudo_api.common.problems import Problem, conflict, forbidden

_WHY_NOT_ACTIVE = {
    Status.WAITING.value: "This game has not started yet.",
    Status.FINISHED.value: "This game is over.",
    Status.CANCELLED.value: "This game was cancelled.",
}


def as_problem(refusal: Refusal) -> Problem:
    return Problem(409 if refusal.code in ("not_your_turn", "not_playing") else 422, refusal.code, refusal.detail)


def not_active(table: LockedGame) -> Problem:
    paused = f"This game is paused until {format_time(table.game.pause_until)}."
    return conflict("game_not_active", _WHY_NOT_ACTIVE.get(table.game.status, paused))


def stale_turn(table: LockedGame, turn: int) -> Problem:
    now = table.game.turn
    return conflict("stale_turn", f"The game is at turn {now}, not {turn}. Look at it again, then decide.", turn=now)


def require_waiting(table: LockedGame, advice: str = "") -> None:
    if table.game.status == Status.CANCELLED:
        raise not_active(table)
    if table.game.status != Status.WAITING:
        raise conflict("already_started", f"This game has already started.{advice}")


def require_free_seat(table: LockedGame) -> None:
    if len(table.seats) + table.game.held_seats >= table.game.seat_count:
        raise conflict("game_full", "Every seat in this game is taken, or held for someone who is invited.")


def require_not_muted(user: User) -> None:
    if user.is_muted(timezone.now()):
        raise forbidden(f"You are muted until {format_time(user.muted_until)}, so you cannot chat or name a game.")


def require_running(table: LockedGame) -> None:
    if not table.game.running:
        raise not_active(table)


def require_playing(table: LockedGame, seat: Seat) -> None:
    require_running(table)
    if seat.out:
        raise conflict("not_playing", "You are out of this game.")


def require_host(table: LockedGame, seat: Seat) -> None:
    if seat.number != table.game.host:
        raise forbidden("Only the host of this game can do this.")


def require_slow(table: LockedGame) -> None:
    if not table.game.pace.slow:
        raise conflict("not_offered", "This is for games with turns of an hour or more.")
