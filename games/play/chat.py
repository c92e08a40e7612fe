"""Talk at the table.

MERGED: A game's chat, for its players alone.
"""

from uuid import UUID

from accounts import rate_limits
from accounts.models import User
from accounts.users import user_json
from games.models import ChatMessage
from games.play.guards import require_not_muted
from games.play.locking import locked_game
from games.play.presenters import Json
from games.play.state import GameState
from perudo_api.common.json_types import format_time
from perudo_api.common.paging import Page


def post_message(*, game_id: UUID, player: User, text: str) -> Json:
    require_not_muted(player)
    rate_limits.count_request("chat", player.pk)
    with locked_game(game_id) as table:
        table.require_seat(player)
        table.game.chat_count += 1
        message = ChatMessage(game=table.game, number=table.game.chat_count, user=player, text=text, at=table.now)
        return message_json(table, table.add(message))


def list_messages(*, state: GameState, reader: User, after: int, limit: int) -> Page[Json]:
    state.require_seat(reader)
    heard = state.game.chat.filter(hidden=False, number__gt=after, number__lte=state.game.chat_count)
    heard = heard.exclude(user__in=reader.blocks.values("blocked"))
    rows = list(heard.select_related("user").order_by("number")[: limit + 1])
    cursor = str(rows[limit - 1].number) if len(rows) > limit else None
    return Page([message_json(state, row) for row in rows[:limit]], cursor)


def message_json(state: GameState, message: ChatMessage) -> Json:
    seat = state.seat_of(message.user)
    return {
        "type": "chat",
        "game": str(message.game_id),
        "number": message.number,
        "seat": seat and seat.number,
        "user": user_json(message.user),
        "text": message.text,
        "at": format_time(message.at),
    }
