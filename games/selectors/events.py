"""What has happened in a game."""

from accounts.models import User
from accounts.selectors import user_view
from games.models import Event, Game
from games.selectors.views import Json
from perudo_api.common.database.reading import build, run_for_json
from perudo_api.common.paging import Page
from perudo_api.common.times import stamp

_NAME_A_USER = {"player_joined", "player_left"}
_EVENTS = """
    SELECT json_build_array(e, (SELECT u FROM accounts_user u WHERE u.id = e.user_id))::text FROM games_event e
    WHERE e.game_id = %s AND e.seq > %s::bigint AND e.seq <= %s::bigint ORDER BY e.seq LIMIT %s::bigint"""


def list_events(*, game: Game, after: int, limit: int) -> Page[Json]:
    """List them up to `game.seq`, so that they agree with the game as it was read."""
    found = run_for_json(_EVENTS, str(game.pk), after, game.seq, limit + 1) if after < game.seq else []
    events = [build(Event, event, user=user and build(User, user)) for event, user in found]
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
