"""What has happened in a game."""

from accounts.selectors import user_view
from games.models import Event, Game
from games.selectors.views import Json
from perudo_api.common.paging import Page
from perudo_api.common.times import stamp

_NAME_A_USER = {"player_joined", "player_left"}


def list_events(*, game: Game, after: int, limit: int) -> Page[Json]:
    events = list(Event.objects.filter(game=game, seq__gt=after).select_related("user").order_by("seq")[: limit + 1])
    return Page([_view(event) for event in events[:limit]], str(events[limit - 1].seq) if len(events) > limit else None)


def _view(event: Event) -> Json:
    user = {"user": user_view(event.user)} if event.type in _NAME_A_USER else {}
    return {
        "game": str(event.game_id),
        "seq": event.seq,
        "type": event.type,
        "at": stamp(event.at),
        **event.data,
        **user,
    }
