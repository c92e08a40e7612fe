"""An invitation, and what a person who has not accepted one is told."""

from django.conf import settings

from accounts.notifications import check_recipient, unsubscribe_link
from games.engine.pace import DAY, HOUR
from games.mail.compose import base
from games.mail.compose.position import reply_buttons
from games.mail.reply_addresses import new_reply_address
from games.models import Game, Invitation
from games.models.game import Status
from games.play.turns import quiet_hours
from perudo_api.common.languages import Words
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
    say = base.words(user.language if user else invitation.language)
    headline = say(
        "invitation.headline", name=invitation.inviter.username if invitation.inviter else say("name.deleted")
    )
    if notification.channel != Channel.MAIL:
        return base.game_alert(game, say, headline, code=invitation.code, page=_page(invitation))
    reply_to = new_reply_address(game, user, shows_position=False, invitation=invitation)
    parts = [
        block("heading", headline),
        block(
            "text", say("invitation.what"), say("invitation.terms", seats=game.seat_count, time=_turn_time(game, say))
        ),
        *how_to_answer(invitation, say, reply_to),
        block("note", say("invitation.note", code=invitation.code)),
    ]
    unsubscribe = unsubscribe_link(notification.address, say.language)
    return base.game_email(game, say, parts, reply_to=reply_to, unsubscribe=unsubscribe)


def how_to_answer(invitation: Invitation, say: Words, reply_to: str) -> list[Part]:
    game = invitation.game
    replies = [(say("button.accept"), "accept"), (say("button.decline"), "decline")]
    how = say("invitation.how" if game.pace.by_mail else "invitation.too_fast")
    browser = Buttons([(say("button.join"), _page(invitation))], quiet=game.pace.by_mail)
    if not game.pace.by_mail:
        return [block("text", how), browser, reply_buttons(reply_to, base.title(game, say), replies[1:])]
    return [block("text", how), reply_buttons(reply_to, base.title(game, say), replies), browser]


def _page(invitation: Invitation) -> str:
    return f"{settings.SITE_URL}/join/{invitation.code}"


def _turn_time(game: Game, say: Words) -> str:
    seconds = game.pace.turn_seconds
    unit, length = next(
        u for u in (("days", DAY), ("hours", HOUR), ("minutes", 60), ("seconds", 1)) if seconds % u[1] == 0
    )
    return say(f"time.{unit}", count=seconds // length)
