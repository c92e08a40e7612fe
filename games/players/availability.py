"""Applying a change of a player's quiet hours, time zone or vacation to the deadlines of their running games."""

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
    """Store a `Recheck` row for each game, which takes no game's lock, so that the sweep is sure to update it.

    After the commit, each game is also locked and updated in turn, so that the player's next read shows the change.
    """
    games = user.seats.filter(game__status__in=RUNNING).values_list("game", flat=True)
    for recheck in Recheck.objects.bulk_create(Recheck(game_id=game_id) for game_id in games):
        transaction.on_commit(lambda recheck=recheck: _recheck(recheck), robust=True)  # type: ignore[misc]


def _recheck(recheck: Recheck) -> None:
    with locked_game(recheck.game_id) as locked:
        recheck.delete()
        if locked.game.running:
            turns.refresh_clock(locked)
