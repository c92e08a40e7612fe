"""A game's ETag, which a 304 can check without loading the game.

Whatever a view shows changes with an event, and so with `seq`. The exceptions are what it shows of users, and a
vacation or a proposal to pause, which run out by themselves. A restore leaves the `seq` of a game that is over, so
what can change in one goes in too. Nothing secret goes in, so no hidden change shows.
"""

from datetime import datetime
from typing import Any
from uuid import UUID

import orjson

from accounts.models import User
from games.models.game import Visibility
from games.play.state import GameState
from perudo_api.common.database.reading import run_for_json
from perudo_api.common.text import digest

_FACTS = """
    SELECT json_build_array(g.id, g.visibility, g.seq, g.name, g.rated, g.rematch, g.pause_until > %s, ARRAY(
        SELECT json_build_array(s.user_id, s.vacation_until > %s, (
            SELECT json_build_array(u.username, u.kind, u.leaving) FROM accounts_user u WHERE u.id = s.user_id))
        FROM games_seat s WHERE s.game_id = g.id ORDER BY s.number))::text
    FROM games_game g WHERE g.id = %s"""


def query_etag(game_id: UUID, viewer: User | None, now: datetime) -> str | None:
    """Return None if `viewer` may see no such game."""
    for facts in run_for_json(_FACTS, now, now, game_id):
        _, visibility, *_, seats = facts
        if visibility == Visibility.PUBLIC or (viewer and str(viewer.pk) in (user_id for user_id, _, _ in seats)):
            return _tag(facts, viewer)
    return None


def etag_of(state: GameState, viewer: User | None, now: datetime) -> str:
    game = state.game
    seats = [
        [
            seat.user_id,
            seat.vacation_until and seat.vacation_until > now,
            seat.user and [seat.user.username, seat.user.kind, seat.user.leaving],
        ]
        for seat in state.seats
    ]
    pausing = game.pause_until and game.pause_until > now
    return _tag([game.pk, game.visibility, game.seq, game.name, game.rated, game.rematch, pausing, seats], viewer)


def _tag(facts: list[Any], viewer: User | None) -> str:
    return f'"{digest(orjson.dumps([facts, viewer and viewer.pk]).decode())[:32]}"'
