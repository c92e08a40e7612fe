"""The link in an invitation's email: its code, and then a key that appears nowhere else.

The link seats the account that it was sent to. Since mail gets forwarded, it never signs in to an existing account.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils.crypto import constant_time_compare, salted_hmac

from accounts import links, tokens
from accounts.addresses import find_owner
from accounts.models import User
from accounts.profiles import account_for_address
from accounts.registration import may_invite, would_admit_address
from games.lobby import seats
from games.models import Game, Invitation
from games.models.seat import BaseInvitation
from perudo_api.common.error_texts import ErrorText
from perudo_api.common.problems import forbidden

SEPARATOR = "_"


class Claim(NamedTuple):
    token: str | None
    sign_in_mailed: bool


def mailed_code(invitation: BaseInvitation) -> str:
    key = salted_hmac("invitation link", str(invitation.pk), algorithm="sha256").hexdigest()[:24]
    return f"{invitation.code}{SEPARATOR}{key}"


def can_claim(invitation: BaseInvitation, code: str) -> bool:
    unused = invitation.state in (Invitation.State.PENDING, Invitation.State.DECLINED)
    return unused and constant_time_compare(code, mailed_code(invitation))


def invitee(invitation: BaseInvitation) -> User | None:
    return invitation.user or (find_owner(invitation.address) if invitation.address else None)


def admits_invitee(invitation: BaseInvitation) -> bool:
    """Whether this site would give the invited address an account."""
    return may_invite(invitation.inviter) or would_admit_address(invitation.address)


def account_for_invitee(invitation: BaseInvitation) -> User:
    """Call it in the transaction that accepts the invitation. A new account gets the inviter's time zone."""
    zone, invited = invitation.inviter.timezone if invitation.inviter else "UTC", may_invite(invitation.inviter)
    return account_for_address(address=invitation.address, language=invitation.language, zone=zone, invited=invited)


def claim(*, invitation: Invitation, code: str, entropy: str | None, device: str) -> Claim:
    def join(player: User) -> None:
        seats.join(
            game_id=invitation.game_id, player=player, entropy=entropy, invited=True, invitation_id=invitation.pk
        )

    return claim_with(
        join, invitation=invitation, lock=Game.objects.filter(pk=invitation.game_id), code=code, device=device
    )


def claim_with(
    join: Callable[[User], None], *, invitation: BaseInvitation, lock: QuerySet[Any], code: str, device: str
) -> Claim:
    """Have the invitee `join`. A new account is signed in, and an existing one is mailed a sign-in link."""
    with transaction.atomic():
        lock.select_for_update(no_key=True).first()  # A link works only once.
        current = type(invitation)._default_manager.filter(pk=invitation.pk).first()
        if not (current and can_claim(current, code) and (current.user or current.address)):
            raise seats.no_such_invitation()
        known = invitee(current)
        if known and not User.objects.lock_if_active(known):
            raise forbidden(ErrorText("invitee_cannot_play", "The account that was invited cannot play now."))
        player = known or account_for_invitee(current)
        join(player)
        if known:
            return Claim(None, known.email_verified and links.send_mail(user=known, purpose="signin"))
        return Claim(tokens.issue_token(user=player, device=device), False)
