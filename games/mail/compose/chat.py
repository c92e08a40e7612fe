"""The chat messages that a player has not yet been mailed."""

from django.db.models import Max
from django.utils.translation import gettext

from accounts.models import User
from games.mail.reply_addresses import key_of
from games.models import ReplyAddress
from games.play.chat import visible_messages
from games.play.state import GameState
from perudo_api.outbox.messages import Part, block

MAX_MESSAGES = 50


class UnreadChat:
    """The position is kept on the email's reply address, and only once it is sent, so a retry loses no message."""

    def __init__(self, state: GameState, user: User, reply_to: str) -> None:
        self.parts: list[Part] = []
        self._key, self._last = key_of(reply_to), state.game.chat_count
        if not self._last:
            return
        mailed = ReplyAddress.objects.filter(game=state.game, user=user).aggregate(last=Max("last_chat"))["last"]
        unread = visible_messages(state, user).filter(number__gt=mailed or 0).order_by("-number")
        newest = list(unread[: MAX_MESSAGES + 1])
        if all(message.user_id == user.pk for message in newest):
            return
        lines = [gettext("(Earlier messages are at the table in your browser.)")] * (len(newest) > MAX_MESSAGES)
        for message in reversed(newest[:MAX_MESSAGES]):
            author = message.user if message.user and not message.user.leaving else None
            # The quotation marks keep a message from passing for a sentence of ours, or for a move.
            line = gettext("{name} said: “{text}”")
            lines.append(line.format(name=author.username if author else gettext("A former player"), text=message.text))
        self.parts = [block("chat", *lines)]

    def mark_sent(self) -> None:
        if self.parts:
            ReplyAddress.objects.filter(pk=self._key).update(last_chat=self._last)
