"""Reading a game's stored events."""

from itertools import takewhile

from accounts.models import User
from accounts.users import user_json
from games.engine.outcome import round_outcome
from games.models import Event, Game
from games.play import events
from games.play.presenters import outcome_json
from perudo_api.common.database.reading import build, run_for_json
from perudo_api.common.json_types import Json, format_time
from perudo_api.common.paging import Page

_EVENTS = """
    SELECT json_build_array(e, (SELECT u FROM accounts_user u WHERE u.id = e.user_id))::text FROM games_event e
    WHERE e.game_id = %s AND e.seq > %s::bigint AND e.seq <= %s::bigint ORDER BY e.seq LIMIT %s::bigint"""


def list_events(*, game: Game, after: int, limit: int) -> Page[Json]:
    """List them only up to `game.seq`, so that they agree with the game as it was loaded."""
    found = run_for_json(_EVENTS, str(game.pk), after, game.seq, limit + 1) if after < game.seq else []
    rows = [build(Event, event, user=user and build(User, user)) for event, user in found]
    cursor = str(rows[limit - 1].seq) if len(rows) > limit else None
    return Page([_event_json(game, row) for row in rows[:limit]], cursor)


def _event_json(game: Game, row: Event) -> Json:
    kind = events.EVENT_TYPES.get(row.type, events.GameEvent)
    event = {"game": str(row.game_id), "seq": row.seq, "type": row.type, "at": format_time(row.at), **row.data}
    if kind.has_user:
        event["user"] = user_json(row.user)
    _add_newer_fields(game, kind, event)
    return event


def _add_newer_fields(game: Game, kind: type[events.GameEvent], event: Json) -> None:
    """Supply the fields that an event lacks if an older release stored it."""
    if kind in (events.RoundStarted, events.BidMade, events.RoundEnded) and "aces_wild" not in event:
        event["aces_wild"] = game.rules.aces_are_wild(palifico=event["palifico"])
    if kind is events.RoundEnded and "outcome" not in event:
        ending = {name: event[name] for name in ("call", "caller", "loser", "void_reason")}
        dice_before = [len(hand) for hand in event["hands"]]
        event["outcome"] = outcome_json(round_outcome(**ending, dice_before=dice_before, dice_after=event["dice"]))
    if kind is events.PauseAgreed and "proposed" not in event:
        event["proposed"] = all(vote["until"] != event["until"] for vote in _pause_votes_before(game, event["seq"]))
    if kind is events.PauseDeclined and "withdrawn" not in event:
        event["withdrawn"] = any(vote["seat"] == event["seat"] for vote in _pause_votes_before(game, event["seq"]))


def _pause_votes_before(game: Game, seq: int) -> list[Json]:
    """Return the `pause_agreed` events of the latest proposal, unless it has been declined or its pause has ended."""
    kinds = [kind.type for kind in (events.PauseAgreed, events.PauseDeclined, events.GameResumed)]
    earlier = list(game.events.filter(seq__lt=seq, type__in=kinds).order_by("-seq").values_list("data", flat=True))
    return list(takewhile(lambda data: "until" in data and data["until"] == earlier[0]["until"], earlier))
