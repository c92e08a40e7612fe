"""A change to a player's quiet hours, time zone or vacation, carried into each of their games."""

from typing import Any

from django.db import transaction

from accounts import notifications, profiles, vacations
from accounts.models import User
from games.models import Recheck
from games.models.game import RUNNING
from games.play import turns
from games.play.locking import locked_game

_SCHEDULE = {"timezone", "quiet_start", "quiet_end"}


def change_profile(*, user: User, changes: dict[str, Any]) -> User:
    with transaction.atomic():
        user = profiles.change_profile(user=user, changes=changes)
        if _SCHEDULE & changes.keys():
            _recheck_games(user)
            notifications.release_held(user=user)
    return user


def set_vacation(*, user: User, days: int | None) -> User:
    with transaction.atomic():
        user = vacations.set_vacation(user=user, days=days)
        _recheck_games(user)
    return user


def _recheck_games(user: User) -> None:
    """The rows make it certain. Doing it after the commit too means that the player's next read shows it."""
    games = user.seats.filter(game__status__in=RUNNING).values_list("game", flat=True)
    for recheck in Recheck.objects.bulk_create(Recheck(game_id=game_id) for game_id in games):
        transaction.on_commit(lambda recheck=recheck: _recheck(recheck), robust=True)  # type: ignore[misc]


def _recheck(recheck: Recheck) -> None:
    with locked_game(recheck.game_id) as table:
        recheck.delete()
        if table.game.running:
            turns.refresh_clock(table)
