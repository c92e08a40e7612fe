"""Who may make an account, under the setting REGISTRATION. Every way of making one asks here, in its transaction."""

from collections.abc import Callable
from typing import NamedTuple

from django.conf import settings
from django.db.models import F
from django.utils import timezone
from django.utils.module_loading import import_string

from accounts.models import SiteInvitation, User
from perudo_api.common.error_texts import ErrorText
from perudo_api.common.problems import Problem, forbidden
from perudo_api.common.text import CODE_ALPHABET, name_key, read_code

Accept = Callable[[User, str | None], object]  # It takes the new account, and its entropy for a game's dice.


class Admission(NamedTuple):
    address: str = ""  # The address that the invitation was mailed to, which its code therefore proves.
    accept: Accept = lambda user, entropy: None  # Call it with the new account, or roll back.


def admit(*, guest: bool, invitation: str) -> Admission:
    """`invitation` is the code or the link of an administrator's invitation or of a member's, or is empty."""
    if settings.REGISTRATION == "invite" and not invitation:
        raise invitation_needed()
    if settings.REGISTRATION != "open" and guest:
        detail = ErrorText("no_guests", "This site has no guests. Make an account with a name and a password.")
        raise forbidden(detail, reason="no_guests")
    if not invitation:
        return Admission()
    code = invitation.partition("#")[0].partition("?")[0].rstrip("/").rpartition("/")[2]
    if found := find_site_invitation(code, lock=True):
        SiteInvitation.objects.filter(pk=found.pk).update(uses=F("uses") + 1)
        return Admission(found.address)
    if accept := import_string(settings.FIND_MEMBER_INVITATION)(code):
        return Admission(accept=accept)
    detail = ErrorText("bad_invitation", "This invitation is wrong, used or no longer open. Ask for a new one.")
    raise forbidden(detail, reason="bad_invitation")


def admit_address(address: str, *, invited: bool) -> None:
    """For an address that is known to be the caller's. If `invited`, they are accepting a member's invitation."""
    used = SiteInvitation.objects.usable().to_address(name_key(address)).update(uses=F("uses") + 1)
    if settings.REGISTRATION == "invite" and not (used or invited):
        raise invitation_needed()


def may_invite(member: User | None) -> bool:
    """Whether their invitations admit a stranger. None is a deleted account, which may have been banned."""
    if settings.REGISTRATION != "invite":
        return True
    return member is not None and not (member.leaving or member.is_banned_or_suspended(timezone.now()))


def would_admit_address(address: str) -> bool:
    return settings.REGISTRATION != "invite" or is_invited_to_site(address)


def is_invited_to_site(address: str) -> bool:
    return SiteInvitation.objects.usable().to_address(name_key(address)).exists()


def find_site_invitation(code: str, *, lock: bool = False) -> SiteInvitation | None:
    if not set(code := read_code(code)) <= set(CODE_ALPHABET):
        return None
    found = SiteInvitation.objects.usable().filter(code=code)
    return (found.select_for_update() if lock else found).first()


def invitation_needed() -> Problem:
    detail = ErrorText("invitation_needed", "This site is by invitation only. Ask a member for one.")
    return forbidden(detail, reason="invitation_needed")
