"""A game's chat, for its players alone."""

from accounts.models import User
from accounts.selectors import user_view
from games.models import ChatMessage
from games.selectors.state import GameState
from games.selectors.views import Json
from perudo_api.common.paging import Page
from perudo_api.common.times import stamp


def list_messages(*, state: GameState, reader: User, after: int, limit: int) -> Page[Json]:
    state.require_seat(reader)
    heard = state.game.chat.filter(hidden=False, number__gt=after, number__lte=state.game.chat_count)
    heard = heard.exclude(user__in=reader.blocks.values("blocked"))
    rows = list(heard.select_related("user").order_by("number")[: limit + 1])
    cursor = str(rows[limit - 1].number) if len(rows) > limit else None
    return Page([message_view(state, row) for row in rows[:limit]], cursor)


def message_view(state: GameState, message: ChatMessage) -> Json:
    seat = state.seat_of(message.user)
    return {
        "type": "chat",
        "game": str(message.game_id),
        "number": message.number,
        "seat": seat and seat.number,
        "user": user_view(message.user),
        "text": message.text,
        "at": stamp(message.at),
    }
