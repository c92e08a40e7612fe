"""An administrator's invitations to the site. `accounts.registration` uses them up.

`staff` is None for the operator. The audit log is permanent, so it gets no address and no code.
"""

from datetime import timedelta
from typing import Annotated, NamedTuple, TypedDict
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from accounts.addresses import find_owner, is_valid_address
from accounts.models import SiteInvitation, User
from accounts.registration import is_invited_to_site
from games.lobby.group_invitations import MAX_LISTED
from games.lobby.invitee_lists import UNREADABLE, Listed, read_list
from games.moderation.permissions import audit, require_administrator
from perudo_api.common.database.transactions import advisory_lock
from perudo_api.common.error_texts import untranslated
from perudo_api.common.json_types import Choices, Timestamp, format_time
from perudo_api.common.problems import conflict, invalid_field
from perudo_api.common.text import name_key, new_code
from perudo_api.outbox.enqueue import enqueue
from perudo_api.outbox.mailboxes import mailbox
from perudo_api.outbox.models import Channel, Notification

CODE_LENGTH = 20
DEFAULT_DAYS = 30
MAX_DAYS = 365
MAX_USES = 10_000


class Invited(NamedTuple):
    made: list[SiteInvitation]
    skipped: list[tuple[str, str]]  # What was listed, and why it was skipped.


class ExportedSiteInvitationJson(TypedDict):
    email: str
    status: Annotated[str, Choices(("open", "used", "revoked", "expired"))]
    created_at: Timestamp


def sends_mail() -> bool:
    """With no mail server set, mails are only written to a folder."""
    return not settings.EMAIL_BACKEND.endswith(".FolderBackend")


def link_of(invitation: SiteInvitation) -> str:
    return f"{settings.SITE_URL}/invite/{invitation.code}"


@transaction.atomic
def invite_addresses(*, staff: User | None, text: str, language: str = "en") -> Invited:
    """Mail an invitation to each address in a pasted list. A line that cannot be used does not hold up the others."""
    if staff:
        require_administrator(staff)
    lines: dict[str, Listed] = {}
    for line in read_list(text):
        lines.setdefault(name_key(line.text), line)
    count = sum(bool(line.address) for line in lines.values())
    if not count:
        raise invalid_field("text", untranslated("There is no mail address in this."))
    if count > MAX_LISTED:
        raise invalid_field("text", untranslated(f"This lists {count} people. Invite up to {MAX_LISTED} at a time."))
    advisory_lock("site invitations")  # Two lists that overlap must not invite anyone twice.
    invited = Invited([], [])
    for line in lines.values():
        if reason := _why_skipped(line.address):
            invited.skipped.append((line.text[:100], reason))
        else:
            invited.made.append(_mail_invitation(line.address, language))
    if invited.made:
        audit(staff, "invite", "site", "People were invited by mail.", {}, {"invitations": len(invited.made)})
    return invited


def _why_skipped(address: str) -> str:
    if not address or UNREADABLE in address or not is_valid_address(address):
        return "It is not a mail address."
    if find_owner(address):
        return "It already has an account."
    if (known := mailbox(address)).wants_no_invitations:
        return "It has asked to get no invitations."
    if known.bounced_at:
        return "Mail to it has bounced."
    if is_invited_to_site(address):
        return "It already has an open invitation. To send another, revoke that one first."
    return ""


def _mail_invitation(address: str, language: str) -> SiteInvitation:
    # With one topic they all wait in one queue, and so take turns with other people's mail.
    mail = Notification(kind="site_invitation", topic="site", channel=Channel.MAIL, address=address)
    invitation = _create(DEFAULT_DAYS, address=address, address_key=name_key(address), language=language, email=mail.pk)
    mail.data = {"invitation": str(invitation.pk)}
    enqueue([mail])
    return invitation


@transaction.atomic
def make_link(*, staff: User | None, max_uses: int, days: int = DEFAULT_DAYS, label: str = "") -> SiteInvitation:
    if staff:
        require_administrator(staff)
    invitation = _create(days, max_uses=max_uses, label=label)
    audit(staff, "make_invitation_link", invitation, "A link was made.", {}, {"people": max_uses, "days": days})
    return invitation


def _create(days: int, **fields: object) -> SiteInvitation:
    expires_at = timezone.now() + timedelta(days=days)
    return SiteInvitation.objects.create(code=new_code(CODE_LENGTH), expires_at=expires_at, **fields)


@transaction.atomic
def revoke(*, staff: User, invitation_id: UUID) -> None:
    """Accounts that it has made stay."""
    require_administrator(staff)
    if not SiteInvitation.objects.usable().filter(pk=invitation_id).update(revoked_at=timezone.now()):
        raise conflict("not_offered", untranslated("Nothing was changed: this invitation is no longer open."))
    target = SiteInvitation(pk=invitation_id)
    audit(staff, "revoke_invitation", target, "An invitation was revoked.", {"open": True}, {"open": False})


def export_invitations(user: User) -> list[ExportedSiteInvitationJson]:
    received = SiteInvitation.objects.to_address(user.email_key).order_by("created_at") if user.email_verified else ()
    return [{"email": row.address, "status": row.status, "created_at": format_time(row.created_at)} for row in received]
