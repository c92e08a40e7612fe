"""Administrators' actions on staff accounts: granting and revoking moderator rights, and resetting TOTP."""

from django.db import transaction
from django_otp.plugins.otp_totp.models import TOTPDevice

from accounts.models import User
from games.moderation.permissions import audit, require_administrator, require_over_player
from perudo_api.common.problems import conflict


def set_moderator(*, staff: User, player: User, moderator: bool, reason: str) -> None:
    require_administrator(staff)
    require_over_player(staff, player)
    if moderator and not player.has_usable_password():
        raise conflict("not_offered", "A moderator needs a password with which to sign in.")
    with transaction.atomic():
        User.objects.filter(pk=player.pk).update(is_staff=moderator)
        audit(staff, "set_moderator", player, reason, {"moderator": player.is_staff}, {"moderator": moderator})


def reset_second_factor(*, staff: User, player: User, reason: str) -> None:
    require_administrator(staff)
    require_over_player(staff, player)
    with transaction.atomic():
        had = bool(TOTPDevice.objects.filter(user=player).delete()[0])
        audit(staff, "reset_second_factor", player, reason, {"second_factor": had}, {"second_factor": False})
