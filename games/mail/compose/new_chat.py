"""One notification for all the chat messages of the last few minutes."""

from django.utils import translation
from django.utils.translation import gettext

from accounts.notifications import check_recipient, unsubscribe_link
from games.mail.compose import base
from games.mail.compose.chat import UnreadChat
from games.mail.compose.position import GameDescription
from games.mail.reply_addresses import new_reply_address
from games.play.chat import visible_messages
from games.play.turns import quiet_hours
from perudo_api.outbox.messages import Drop, Message, block
from perudo_api.outbox.models import Channel, Notification


def compose(notification: Notification) -> Message:
    user, state = check_recipient(notification), base.state_of(notification)
    game = state.game
    messages = visible_messages(state, user).filter(number__gte=notification.data["number"]).exclude(user=user)
    if not (state.seat_of(user) and messages.exists()):
        raise Drop("The messages are gone.")
    item = user.inbox.filter(game=game.pk, kind="chat").order_by("pk").last()
    if item and item.read_at and item.data["number"] >= notification.data["number"]:
        raise Drop("You had read them.")
    base.hold_during_quiet_hours(notification, quiet_hours(user))
    with translation.override(user.language):
        subject, headline = GameDescription(state, user).subject, gettext("New messages in the chat")
        if notification.channel != Channel.MAIL:  # A push shows on a lock screen, so it has none of the words.
            return base.game_alert(game, headline, subject=subject)
        reply_to = new_reply_address(game, user, shows_position=False)
        if not (chat := UnreadChat(state, user, reply_to)).parts:
            raise Drop("Another mail has carried them.")
        parts = [block("heading", headline), *chat.parts, base.table_button(game), base.commands_note()]
        unsubscribe = unsubscribe_link(user.email, user.language)
        return base.email(subject, parts, reply_to=reply_to, unsubscribe=unsubscribe, after_sending=chat.mark_sent)
