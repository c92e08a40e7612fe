"""Holding a seat for someone, and giving it up again. `lobby.join` takes it."""

from uuid import UUID

from accounts.audience import notifications_for
from accounts.models import User
from accounts.selectors import named
from games.models import Invitation
from games.selectors.invitations import CODE_LENGTH, no_such_invitation
from games.services.arranging import hosted_lobby
from games.services.guards import require_free_seat
from games.services.lobby import release_seat
from games.services.table import Table, open_table
from perudo_api.common.feeds import signal
from perudo_api.common.problems import invalid_field, rate_limited
from perudo_api.common.text import name_key, new_code
from perudo_api.outbox.mailboxes import may_ask, may_send
from perudo_api.outbox.models import Channel, Notification
from perudo_api.outbox.posting import post


def invite(*, game_id: UUID, host: User, username: str = "", email: str = "", language: str = "") -> Invitation:
    """Inviting someone again changes nothing. Nothing here shows whether an address has an account."""
    with hosted_lobby(game_id, host) as table:
        if email:
            guest = User.objects.owner_of(name_key(email))
        elif not (guest := named(username)):
            raise invalid_field("username", "Nobody has this name. Check its spelling.")
        pending = table.game.invitations.filter(state=Invitation.State.PENDING, address_key=name_key(email))
        if same := (pending if email else pending.filter(user=guest)).first():
            return same
        if table.seat_of(guest) and (not email or guest == host):
            raise invalid_field("email" if email else "username", "This player already has a seat.")
        require_free_seat(table)
        return hold_seat(table, host=host, guest=guest, email=email, language=language)


def hold_seat(
    table: Table, *, host: User, guest: User | None, email: str = "", language: str = "", rationed: bool = True
) -> Invitation:
    game = table.game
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
    topic, data = str(game.pk), {"invitation": str(invitation.pk)}
    if guest:
        signal(f"user:{guest.pk}")
        post(notifications_for(guest, "invitation", topic, by_mail=not rationed, invitation=data["invitation"]))
    if rationed and not may_ask(kind="invitation", asked_by=host.pk):
        raise rate_limited("You have sent enough invitations for today. Share the `join_code`.", 3600)
    # Past the address's ration only the mail is left out. A refusal would let one match addresses to names.
    address = guest.email if guest and guest.email_verified else email
    if rationed and address and may_send(kind="invitation", asked_by=host.pk, address=address):
        asked = {"address": address, "address_key": name_key(address), "asked_by": host.pk}
        post([Notification(user=guest, kind="invitation", topic=topic, data=data, channel=Channel.MAIL, **asked)])
    return invitation


def decline(*, invitation: Invitation) -> None:
    with open_table(invitation.game_id) as table:
        release_seat(table, invitation.pk, Invitation.State.DECLINED)


def withdraw(*, game_id: UUID, host: User, invitation_id: UUID) -> None:
    with hosted_lobby(game_id, host) as table:
        release_seat(table, invitation_id, Invitation.State.WITHDRAWN)
        if not table.game.invitations.filter(pk=invitation_id).update(state=Invitation.State.WITHDRAWN):
            raise no_such_invitation()
