"""What has happened in a game.

MERGED: The finished rounds of a game: as a record, and reviewed move by move.
"""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import NamedTuple

from django.db.models import QuerySet

from accounts.models import User
from accounts.users import user_json
from games.bots.review import review_move
from games.engine.game import VOID_REASONS
from games.engine.moves import Move, MoveType, bid
from games.engine.outcome import round_outcome
from games.engine.record import FORMAT
from games.engine.rules import Rules
from games.engine.view import SeatView
from games.models import Event, Game, Round, Seat
from games.play.presenters import Json, fairness_json
from games.play.state import RoundState, load_rounds
from perudo_api.common.database.reading import build, run_for_json
from perudo_api.common.json_types import format_time
from perudo_api.common.paging import Page, paginate
from perudo_api.common.problems import conflict

_NAME_A_USER = {"player_joined", "player_left"}
_EVENTS = """
    SELECT json_build_array(e, (SELECT u FROM accounts_user u WHERE u.id = e.user_id))::text FROM games_event e
    WHERE e.game_id = %s AND e.seq > %s::bigint AND e.seq <= %s::bigint ORDER BY e.seq LIMIT %s::bigint"""

_VOIDING_MOVES = {reason: kind for kind, reason in VOID_REASONS.items()}


def list_events(*, game: Game, after: int, limit: int) -> Page[Json]:
    """List them up to `game.seq`, so that they agree with the game as it was read."""
    found = run_for_json(_EVENTS, str(game.pk), after, game.seq, limit + 1) if after < game.seq else []
    events = [build(Event, event, user=user and build(User, user)) for event, user in found]
    for event in events:
        if "palifico" in event.data:
            event.data.setdefault("aces_wild", game.rules.aces_wild and not event.data["palifico"])
        if event.type == "round_ended" and "outcome" not in event.data:
            data = event.data
            outcome = round_outcome(
                call=data["call"],
                caller=data["caller"],
                loser=data["loser"],
                void_reason=data["void_reason"],
                dice_before=[len(hand) for hand in data["hands"]],
                dice_after=data["dice"],
            )
            data |= {"outcome": asdict(outcome), "aces_wild": game.rules.aces_wild and not data["palifico"]}
    return Page([_view(event) for event in events[:limit]], str(events[limit - 1].seq) if len(events) > limit else None)


def _view(event: Event) -> Json:
    user = {"user": user_json(event.user)} if event.type in _NAME_A_USER else {}
    return {
        "game": str(event.game_id),
        "seq": event.seq,
        "type": event.type,
        "at": format_time(event.at),
        **event.data,
        **user,
    }


class _Made(NamedTuple):
    seat: int
    move: Move
    stand_in: bool


def game_record(*, game: Game) -> Json:
    if game.started_at is None:
        raise conflict("game_not_active", "This game has not started, so it has no record.")
    leaps = {redeal["round"] for redeal in game.redeals}
    return {
        "format": FORMAT,
        "rules": asdict(game.rules),
        "players": [_name(seat) for seat in game.seats.select_related("user").order_by("number")],
        "roll_off": game.roll_off,
        "rounds": [
            {
                **({"number": state.row.number} if state.row.number in leaps else {}),
                "hands": [list(hand) for hand in state.hands],
                "moves": [_move_json(made) for made in _moves(state, game.rules)],
            }
            for state in load_rounds(list(_finished_rounds(game).order_by("number")))
        ],
        "fairness": fairness_json(game),
    }


def review(*, game: Game, number: int | None, cursor: str | None, limit: int) -> Page[Json]:
    rounds = _finished_rounds(game)
    page = paginate(rounds.filter(number=number) if number else rounds, "number", cursor, limit)
    return Page([review_round(state, game.rules) for state in load_rounds(page.items)], page.cursor)


def _finished_rounds(game: Game) -> QuerySet[Round]:
    return Round.objects.filter(game=game).exclude(call="")


def _name(seat: Seat) -> str:
    if seat.bot:
        return f"{seat.bot} bot {seat.number}"
    return seat.user.username if seat.user and not seat.user.leaving else "(deleted)"


def _moves(state: RoundState, rules: Rules) -> Iterator[_Made]:
    row = state.row
    declared = row.palifico and rules.palifico == "declared"
    for index, made in enumerate(state.bids):
        yield _Made(made.seat, bid(made.quantity, made.face, palifico=declared and not index), made.stand_in)
    if row.caller is not None:
        yield _Made(row.caller, Move(MoveType(row.call)), row.stand_in)
    elif row.loser is not None:
        yield _Made(row.loser, Move(_VOIDING_MOVES[row.void_reason]), stand_in=False)


def _move_json(made: _Made) -> Json:
    return {"seat": made.seat, **made.move.as_json(), **({"stand_in": True} if made.stand_in else {})}


def review_round(state: RoundState, rules: Rules) -> Json:
    final, hands = state.position(rules), state.hands
    reviewed = []
    for index, made in enumerate(_moves(state, rules)):
        if made.move.type in VOID_REASONS:
            break
        before = replace(final, bids=final.bids[:index], palifico=final.palifico and not made.move.palifico)
        verdict = review_move(SeatView(before, made.seat, hands[made.seat]), made.move)
        better = verdict.better and verdict.better.as_json()
        reviewed.append(
            _move_json(made) | {"chance": round(verdict.chance, 4), "blunder": verdict.blunder, "better": better}
        )
    return {"number": final.number, "hands": [list(hand) for hand in hands], "moves": reviewed}
