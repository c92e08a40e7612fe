"""Applying a change of a player's quiet hours, time zone or vacation to the deadlines of their running games."""

from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from accounts import notifications, profiles, vacations
from accounts.models import User
from games.engine.clock import TurnClock
from games.models import Game, Recheck
from games.models.game import RUNNING
from games.play import turns
from games.play.store import LockedGame
from games.players.rechecks import change_unless_locked, recheck_games

_SCHEDULE = {"timezone", "quiet_start", "quiet_end"}


def change_profile(*, user: User, changes: dict[str, Any]) -> User:
    with transaction.atomic():
        user = profiles.change_profile(user=user, changes=changes)
        if _SCHEDULE & changes.keys():
            _recheck_games(user)
        if (_SCHEDULE | {"digest_at"}) & changes.keys():
            notifications.release_held(user=user)
    return user


def games_keeping_old_quiet_hours(user: User) -> list[Game]:
    """Return the games whose running turn takes no more changes, so that the user's quiet hours wait for the next."""
    quiet, now = turns.quiet_hours(user), timezone.now()
    to_move = Game.objects.filter(status__in=RUNNING, seats__user=user, seats__number=F("to_move"))
    return [
        game
        for game in to_move.order_by("deadline")
        if game.pace.slow
        and game.turn_clock
        and TurnClock.from_json(game.turn_clock).with_quiet(quiet, now).quiet != quiet
    ]


def set_vacation(*, user: User, days: float | None) -> User:
    with transaction.atomic():
        user = vacations.set_vacation(user=user, days=days)
        _recheck_games(user)
    return user


def _recheck_games(user: User) -> None:
    recheck_games(user.seats.filter(game__status__in=RUNNING), _recheck)


def _recheck(recheck: Recheck) -> None:
    def refresh(locked: LockedGame) -> None:
        recheck.delete()
        if locked.game.running:
            turns.refresh_clock(locked)

    change_unless_locked(recheck.game_id, refresh)
