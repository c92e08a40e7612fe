"""Replies to an administrator's invitation to the site."""

from django.db import transaction

from accounts.models import User
from accounts.profiles import account_for_address
from accounts.registration import is_invited_to_site, would_admit_address
from games.mail.actions.outcome import Outcome
from games.mail.parse import commands


def execute(address: str, language: str, user: User | None, command: commands.Command) -> Outcome | None:
    """For a reply to a mail about no game or group, whose recipient then had no account. None leaves it to others."""
    accepts = isinstance(command, commands.Accept)
    if user:
        return Outcome("joined_site", notes=("new_account",)) if accepts else None
    if not is_invited_to_site(address):
        return Outcome("invitation_needed") if accepts and not would_admit_address(address) else None
    match command:
        case commands.Accept():
            with transaction.atomic():
                user = account_for_address(address=address, language=language, zone="UTC")
            return Outcome("joined_site", notes=("new_account",), new_user=user)
        case commands.Decline():
            return Outcome("not_confirmed")
        case commands.SetLanguage(code):
            return Outcome("language", {"language": code})
        case commands.Unclear(reason) if not reason.startswith("bad_"):
            return Outcome("unclear_invitation")
    return None
