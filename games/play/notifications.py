"""What to tell whom, from the events of one transaction. `letters` finds the words when each is sent."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Any

from django.utils import timezone

from accounts.notifications import notifications_for
from games.models import Event, Seat
from games.models.game import Status
from games.play.state import GameState
from perudo_api.outbox.models import Notification

_AFTER_THE_BOTS = timedelta(seconds=2)


def notifications_for_events(state: GameState, events: Sequence[Event]) -> list[Notification]:
    rows = [row for event in events for row in _of_event(state, event)]
    if events and state.game.status == Status.ACTIVE:
        rows += _of_position(state, {event.type for event in events})
    return rows


def _of_event(state: GameState, event: Event) -> Iterator[Notification]:
    data, game = event.data, state.game
    match event.type:
        case "player_nudged":
            count = len(game.turn_clock["nudged"])
            yield from _tell(state, state.seats[data["seat"]], "nudge", turn=data["turn"], count=count)
        case "player_timed_out":
            yield from _tell(state, state.seats[data["seat"]], "timed_out", turn=data["turn"], action=data["action"])
        case "seat_substituted":
            yield from _tell(state, state.seats[data["seat"]], "timed_out", turn=game.turn, action="substituted")
        case "player_out" if game.running and data["reason"] != "forfeit":  # Or another mail already says it.
            yield from _tell(state, state.seats[data["seat"]], "out")
        case "game_finished":
            for seat in state.seats:
                yield from _tell(state, seat, "game_over")


def _of_position(state: GameState, happened: set[str]) -> list[Notification]:
    """Only where a chain of moves has come to rest is news."""
    game, rows = state.game, []
    bidder = state.round.bids[-1].seat if "bid_made" in happened and state.round.bids else None
    for seat in state.seats:
        if seat.automatic or seat.out:
            continue
        if seat.number == game.to_move and happened & {"turn_started", "game_resumed"}:
            rows += _tell(state, seat, "turn", by_mail=game.pace.by_mail, turn=game.turn)
        elif bidder not in (None, seat.number):
            rows += _tell(state, seat, "bid", by_mail=game.pace.by_mail, turn=game.turn)
    if game.bots_at and game.pace.by_mail:  # A bot may yet end the round, which would make this untrue.
        for row in rows:
            row.ready_at = row.due_at = game.bots_at + _AFTER_THE_BOTS
    return rows


def _tell(state: GameState, seat: Seat, kind: str, **data: Any) -> list[Notification]:
    if seat.user is None or seat.user.is_shut_out(timezone.now()):
        return []
    return notifications_for(seat.user, kind, str(state.game.pk), **data)
