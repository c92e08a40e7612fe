"""Deciding who is notified of the events of one transaction. `games.mail.compose` writes the text at sending time."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Any

from django.utils import timezone

from accounts.notifications import notifications_for
from games.models import Seat
from games.models.game import Status
from games.play import events
from games.play.events import GameEvent
from games.play.state import GameState
from perudo_api.outbox.models import Notification

_DELAY_AFTER_BOTS = timedelta(seconds=2)


def notifications_for_events(state: GameState, happened: Sequence[GameEvent]) -> list[Notification]:
    rows = [row for event in happened for row in _for_event(state, event)]
    rows += _for_pause(state, happened)
    if happened and state.game.status == Status.ACTIVE:
        rows += _for_position(state, {type(event) for event in happened})
    return rows


def _for_event(state: GameState, event: GameEvent) -> Iterator[Notification]:
    game, seats = state.game, state.seats
    match event:
        case events.PlayerNudged():
            count = len(game.turn_clock["nudged"])
            yield from _for_seat(state, seats[event.seat], "nudge", turn=event.turn, count=count)
        case events.PlayerTimedOut():
            yield from _for_seat(state, seats[event.seat], "timed_out", turn=event.turn, action=event.action)
        case events.SeatSubstituted():
            yield from _for_seat(state, seats[event.seat], "timed_out", turn=game.turn, action="substituted")
        # After a forfeit, or at the end of the game, the `timed_out` or `game_over` notification already says this.
        case events.PlayerOut() if game.running and event.reason != "forfeit":
            yield from _for_seat(state, seats[event.seat], "out")
        case events.GameFinished():
            for seat in seats:
                yield from _for_seat(state, seat, "game_over")
        case events.GameCancelled() if event.reason != "by_moderator":  # A moderator's act has its own notice.
            for seat in seats:
                if not (event.reason == "by_host" and seat.number == game.host):
                    yield from _for_seat(state, seat, "cancelled", reason=event.reason)


def _for_pause(state: GameState, happened: Sequence[GameEvent]) -> list[Notification]:
    """Tell the other players when a pause is proposed, is turned down, or begins by agreement."""
    news: dict[str, Any] = {}
    actor = None
    for event in happened:
        match event:
            case events.PauseAgreed():
                actor = event.seat
                if len(state.game.pause_votes) == 1:
                    news = {"what": "proposed", "by": actor, "until": event.until}
            case events.PauseDeclined():
                actor, news = event.seat, {"what": "declined", "by": event.seat}
            case events.GamePaused() if event.agreed:
                news = {"what": "paused", "until": event.until}
    others = [seat for seat in state.seats if news and seat.number != actor and not (seat.automatic or seat.out)]
    return [row for seat in others for row in _for_seat(state, seat, "pause", **news)]


def _for_position(state: GameState, kinds: set[type[GameEvent]]) -> list[Notification]:
    """Notify only about the final position, since standing orders can play several moves in one transaction."""
    game, rows = state.game, []
    bidder = state.round.bids[-1].seat if events.BidMade in kinds and state.round.bids else None
    for seat in state.seats:
        if seat.automatic or seat.out:
            continue
        if seat.number == game.to_move and kinds & {events.TurnStarted, events.GameResumed}:
            rows += _for_seat(state, seat, "turn", by_mail=game.pace.by_mail, turn=game.turn)
        elif bidder not in (None, seat.number):
            rows += _for_seat(state, seat, "bid", by_mail=game.pace.by_mail, turn=game.turn)
    if game.bots_at and game.pace.by_mail:  # Wait for the bots: a call by one of them would make these out of date.
        for row in rows:
            row.ready_at = row.due_at = game.bots_at + _DELAY_AFTER_BOTS
    return rows


def _for_seat(state: GameState, seat: Seat, kind: str, **data: Any) -> list[Notification]:
    if seat.user is None or seat.user.is_banned_or_suspended(timezone.now()):
        return []
    return notifications_for(seat.user, kind, str(state.game.pk), **data)
