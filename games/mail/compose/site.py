"""An administrator's invitation to the site, and a notice to all."""

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from accounts.models import SiteInvitation, SiteNotice
from accounts.models.site import in_language
from accounts.notifications import check_recipient, unsubscribe_link
from games.mail.compose import base
from games.mail.compose.invitations import about_perudo
from games.mail.compose.position import reply_buttons
from games.mail.reply_addresses import new_reply_address
from games.play.turns import quiet_hours
from games.site.invitations import link_of
from perudo_api.common.languages import format_local_time
from perudo_api.outbox.mailboxes import mailbox
from perudo_api.outbox.messages import Alert, Buttons, Drop, Email, Message, Part, block, subject_line
from perudo_api.outbox.models import Channel, Notification


def compose_invitation(notification: Notification) -> Email:
    invitation = SiteInvitation.objects.usable().filter(pk=notification.data["invitation"]).first()
    if not invitation:
        raise Drop("The invitation was no longer open.")
    if (known := mailbox(invitation.address)).wants_no_invitations or known.bounced_at:
        raise Drop("This address takes no invitations.")
    with translation.override(invitation.language):
        note = _("The link is for you alone, and works once, until {when}. If you do nothing, no account is made.")
        subject = subject_line(_("your invitation"))
        reply_to = new_reply_address(
            None, None, shows_position=False, recipient=invitation.address, context={"language": invitation.language}
        )
        parts: list[Part] = [
            block("heading", _("You are invited to {site}").format(site=settings.SITE_NAME)),
            block("text", about_perudo()),
            Buttons([(_("Make my account"), link_of(invitation))]),
            block("text", _("Or, to play by mail with no password, reply with the word “accept”.")),
            reply_buttons(reply_to, subject, [(_("Accept the invitation"), "accept")]),
            block("note", note.format(when=format_local_time(invitation.expires_at, "UTC"))),
        ]
        unsubscribe = unsubscribe_link(invitation.address, invitation.language, known=known)
        return base.email(subject, parts, reply_to=reply_to, unsubscribe=unsubscribe, in_thread=False)


def compose_notice(notification: Notification) -> Message:
    user, notice = check_recipient(notification), SiteNotice.objects.get(pk=notification.data["notice"])
    if notice.stopped:
        raise Drop("An administrator stopped this notice.")
    base.hold_during_quiet_hours(notification, quiet_hours(user))
    subject, text = describe(notice, user.language)
    if notification.channel != Channel.MAIL:
        return Alert(settings.SITE_NAME, subject, {"page": f"{settings.SITE_URL}/"})
    with translation.override(user.language):
        parts: list[Part] = [
            block("heading", subject),
            *(block("text", line) for line in text.splitlines() if line.strip()),
            Buttons([(_("Go to my games"), f"{settings.SITE_URL}/")], quiet=True),
            block("note", _("This is a notice to everyone at {site}.").format(site=settings.SITE_NAME)),
        ]
        unsubscribe = unsubscribe_link(
            notification.address, user.language, known=notification.mailbox, only_notices=True
        )
        return base.email(subject_line(subject), parts, unsubscribe=unsubscribe, in_thread=False)


def describe(notice: SiteNotice, language: str) -> list[str]:
    """Return its subject and its text."""
    return [in_language(notice.subjects, language), in_language(notice.texts, language)]
