"""Talk at the table."""

from uuid import UUID

from accounts import rates
from accounts.models import User
from games.models import ChatMessage
from games.selectors.chat import message_view
from games.selectors.views import Json
from games.services.guards import require_voice
from games.services.table import open_table


def say(*, game_id: UUID, player: User, text: str) -> Json:
    require_voice(player)
    rates.spend("chat", player.pk)
    with open_table(game_id) as table:
        table.require_seat(player)
        table.game.chat_count += 1
        message = ChatMessage(game=table.game, number=table.game.chat_count, user=player, text=text, at=table.now)
        return message_view(table, table.add(message))
