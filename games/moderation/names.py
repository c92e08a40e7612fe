"""Forcing a new name on a player, and signing in with the name that they had."""

import re
from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.http import HttpRequest

from accounts.models import User
from accounts.names import looks
from accounts.profiles import free_name
from games.models import Sanction
from perudo_api.common.text import name_key

_NEUTRAL = re.compile(r"player[2-9]{5,}")
_MAX_FORMER_HOLDERS = 5  # Each costs a password hash.


def take_away(player: User, sanction: Sanction) -> None:
    sanction.removed_name = player.username
    _rename(player, sanction, free_name("player", digits=5))


def give_back(player: User, sanction: Sanction) -> None:
    """Do nothing if the player has chosen a name since, or if the old one is taken or barred by another sanction."""
    old = looks(sanction.removed_name)
    available = player.barred_names.count(old) <= 1 and not User.objects.filter(username_looks=old).exists()
    if available and _NEUTRAL.fullmatch(player.username):
        _rename(player, sanction, sanction.removed_name)


def _rename(player: User, sanction: Sanction, name: str) -> None:
    sanction.former_names.append(name_key(player.username))
    player.username = name


class FormerNameBackend(ModelBackend):
    """Accepts a name that a moderator has replaced. A player who is signed out may have no way to learn the new one."""

    def authenticate(
        self, request: HttpRequest | None, username: str | None = None, password: str | None = None, **others: Any
    ) -> User | None:
        if not (username and password and username.isprintable()):
            return None
        renames = Sanction.objects.filter(former_names__contains=[name_key(username)]).order_by("-created_at")
        holders = (rename.user for rename in renames.select_related("user")[:_MAX_FORMER_HOLDERS])
        return next((user for user in holders if user.check_password(password)), None)
