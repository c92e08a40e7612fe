"""Telling a player by push and webhook that mail to them has stopped, and a host that an invitation cannot arrive."""

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.notifications import check_recipient, notifications_for
from games.mail.compose.base import hold_during_quiet_hours
from games.models import Invitation
from games.models.game import Status
from games.play.turns import quiet_hours
from perudo_api.outbox.enqueue import enqueue
from perudo_api.outbox.messages import Alert, Drop
from perudo_api.outbox.models import Mailbox, Notification


def notify(address_key: str) -> None:
    if (user := User.objects.owner_of(address_key)) and user.email_key == address_key:
        enqueue(notifications_for(user, "mail_stopped", "", by_mail=False))
    waiting = Invitation.objects.filter(
        address_key=address_key, state=Invitation.State.PENDING, game__status=Status.WAITING
    )
    for invitation in waiting.select_related("inviter"):
        if invitation.inviter:
            enqueue(
                notifications_for(
                    invitation.inviter, "declined", str(invitation.game_id), invitation=str(invitation.pk), bounced=True
                )
            )


def compose(notification: Notification) -> Alert:
    user = check_recipient(notification)
    if not Mailbox.objects.filter(key=user.email_key, bounced_at__isnull=False).exists():
        raise Drop("Mail to you has started again.")
    hold_during_quiet_hours(notification, quiet_hours(user))
    with translation.override(user.language):
        text = _("Our mail to you has bounced, so we have stopped sending it. Check your address in your settings.")
    return Alert(settings.SITE_NAME, text, {"page": f"{settings.SITE_URL}/settings"})
