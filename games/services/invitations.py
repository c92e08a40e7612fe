"""Holding a seat for someone, and giving it up again. `lobby.join` takes it."""

from uuid import UUID

from accounts.audience import notifications_for
from accounts.models import User
from games.models import Invitation
from games.selectors.invitations import CODE_LENGTH, no_such_invitation
from games.services.guards import require_host, require_waiting
from games.services.lobby import release_seat
from games.services.table import open_table
from perudo_api.common.problems import conflict, invalid_field, rate_limited
from perudo_api.common.text import name_key, new_code
from perudo_api.outbox.mailboxes import within_ration
from perudo_api.outbox.models import Channel, Notification
from perudo_api.outbox.posting import post


def invite(*, game_id: UUID, host: User, username: str = "", email: str = "", language: str = "") -> Invitation:
    """Inviting someone again changes nothing. Nothing here shows whether an address has an account."""
    if email:
        guest = User.objects.filter(email_key=name_key(email), email_verified=True).first()
    elif not (guest := User.objects.filter(username_key=name_key(username)).first()):
        raise invalid_field("username", "Nobody has this name. Check its spelling.")
    with open_table(game_id) as table:
        game = table.game
        require_host(table, table.require_seat(host))
        require_waiting(table)
        pending = game.invitations.filter(state=Invitation.State.PENDING, address_key=name_key(email))
        if same := (pending if email else pending.filter(user=guest)).first():
            return same
        if table.seat_of(guest) and (not email or guest == host):
            raise invalid_field("email" if email else "username", "This player already has a seat.")
        if len(table.seats) + game.held_seats >= game.seat_count:
            raise conflict("game_full", "Every seat is taken or held. Withdraw an invitation first.")
        invitation = game.invitations.create(
            inviter=host,
            code=new_code(CODE_LENGTH),
            user=guest,
            address=email,
            address_key=name_key(email),
            language=language or host.language,
            created_at=table.now,
        )
        game.held_seats += 1
        table.emit("seats_held", held_seats=game.held_seats)
        post(_notifications(invitation, host, guest))
    return invitation


def decline(*, invitation: Invitation) -> None:
    with open_table(invitation.game_id) as table:
        release_seat(table, invitation.pk, Invitation.State.DECLINED)


def withdraw(*, game_id: UUID, host: User, invitation_id: UUID) -> None:
    with open_table(game_id) as table:
        require_host(table, table.require_seat(host))
        require_waiting(table)
        release_seat(table, invitation_id, Invitation.State.WITHDRAWN)
        if not table.game.invitations.filter(pk=invitation_id).update(state=Invitation.State.WITHDRAWN):
            raise no_such_invitation()


def _notifications(invitation: Invitation, host: User, guest: User | None) -> list[Notification]:
    topic, data = str(invitation.game_id), {"invitation": str(invitation.pk)}
    rows = notifications_for(guest, "invitation", topic, by_mail=False, invitation=data["invitation"]) if guest else []
    if address := guest.email if guest and guest.email_verified else invitation.address:
        if not within_ration(kind="invitation", asked_by=host.pk, address=address):
            raise rate_limited("Enough invitations have gone from you, or to them, today. Share the `join_code`.", 3600)
        asked = {"address": address, "address_key": name_key(address), "asked_by": host.pk}
        rows.append(Notification(user=guest, kind="invitation", topic=topic, data=data, channel=Channel.MAIL, **asked))
    return rows
