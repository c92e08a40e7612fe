"""An invitation to a game, and the instructions for answering one."""

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.notifications import check_recipient, unsubscribe_link
from games.engine.pace import DAY, HOUR
from games.mail.compose import base
from games.mail.compose.position import reply_buttons
from games.mail.reply_addresses import new_reply_address
from games.models import Invitation
from games.models.game import Status
from games.play.turns import quiet_hours
from perudo_api.outbox.mailboxes import mailbox
from perudo_api.outbox.messages import Buttons, Drop, Message, Part, block
from perudo_api.outbox.models import Channel, Notification


def compose(notification: Notification) -> Message:
    invitation = Invitation.objects.filter(pk=notification.data["invitation"]).first()
    if not invitation or invitation.state != Invitation.State.PENDING or invitation.game.status != Status.WAITING:
        raise Drop("The invitation was no longer open.")
    user, game = check_recipient(notification) if notification.user else None, invitation.game
    if not user and ((known := mailbox(invitation.address)).wants_no_invitations or known.bounced_at):
        raise Drop("This address takes no invitations.")
    if user and user.blocks.filter(blocked=invitation.inviter_id).exists():
        raise Drop("You have blocked its sender.")
    base.hold_during_quiet_hours(notification, quiet_hours(user))
    language = user.language if user else invitation.language
    with translation.override(language):
        inviter = invitation.inviter.username if invitation.inviter else _("A former player")
        headline = _("{name} invites you to play Perudo").format(name=inviter)
        if notification.channel != Channel.MAIL:
            return base.game_alert(game, headline, code=invitation.code, page=_join_page(invitation))
        reply_to = new_reply_address(game, user, shows_position=False, invitation=invitation)
        about = _(
            "Perudo, or Liar's Dice, is a game of bluff. "
            "Everyone has dice that only they can see, and bids on what all the dice show together."
        )
        terms = _("The table has {seats} seats, and each move may take up to {time}.")
        note = _(
            "If you do nothing, we will not write about this game again. In an app, your invitation code is {code}."
        )
        parts = [
            block("heading", headline),
            block("text", about, terms.format(seats=game.seat_count, time=_duration(game.pace.turn_seconds))),
            *how_to_answer(invitation, reply_to),
            block("note", note.format(code=invitation.code)),
        ]
        unsubscribe = unsubscribe_link(notification.address, language)
        return base.game_email(game, parts, reply_to=reply_to, unsubscribe=unsubscribe)


def how_to_answer(invitation: Invitation, reply_to: str) -> list[Part]:
    game = invitation.game
    accept, decline = (_("Accept the invitation"), "accept"), (_("No, thanks"), "decline")
    browser = Buttons([(_("Play in your browser"), _join_page(invitation))], quiet=game.pace.by_mail)
    if not game.pace.by_mail:
        how = _("This game is too quick to be played by mail, so take your seat in your browser.")
        return [block("text", how), browser, reply_buttons(reply_to, base.title(game), [decline])]
    how = _(
        "You can play it all by mail, with no app and no password. To take your seat, reply with the word “accept”."
    )
    return [block("text", how), reply_buttons(reply_to, base.title(game), [accept, decline]), browser]


def _join_page(invitation: Invitation) -> str:
    return f"{settings.SITE_URL}/join/{invitation.code}"


def _duration(seconds: int) -> str:
    """Use the largest unit that divides it exactly."""
    if seconds % DAY == 0:
        return ngettext("{count} day", "{count} days", seconds // DAY).format(count=seconds // DAY)
    if seconds % HOUR == 0:
        return ngettext("{count} hour", "{count} hours", seconds // HOUR).format(count=seconds // HOUR)
    if seconds % 60 == 0:
        return ngettext("{count} minute", "{count} minutes", seconds // 60).format(count=seconds // 60)
    return ngettext("{count} second", "{count} seconds", seconds).format(count=seconds)
