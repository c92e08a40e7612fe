"""The finished rounds of a game: as a record that `perudo replay` reads, and reviewed move by move."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Annotated, NamedTuple, NotRequired, TypedDict, cast

from django.db.models import QuerySet

from games.bots.review import review_move
from games.engine.game import VOID_REASONS
from games.engine.moves import Move, MoveType, bid
from games.engine.record import FORMAT
from games.engine.rules import Rules
from games.engine.view import SeatView
from games.models import Game, Round, Seat
from games.play.presenters import fairness_json
from games.play.responses import ACTION, Face, FairnessJson, HandsBySeat, Quantity, RollOff, RulesJson
from games.play.state import RoundState, load_rounds
from perudo_api.common.error_texts import ErrorText
from perudo_api.common.filters import Filter, alternatives
from perudo_api.common.json_types import Choices, Json
from perudo_api.common.paging import Page, paginate
from perudo_api.common.problems import conflict

_VOIDING_MOVES = {reason: kind for kind, reason in VOID_REASONS.items()}


class RecordedMoveJson(TypedDict):
    seat: int
    type: MoveType
    quantity: NotRequired[Quantity]
    face: NotRequired[Face]
    palifico: NotRequired[bool]
    stand_in: NotRequired[bool]


class RecordedRoundJson(TypedDict):
    number: NotRequired[Annotated[int, "Given only after a restore, where it is not one more than the last."]]
    hands: HandsBySeat
    moves: list[RecordedMoveJson]
    conceded: NotRequired[Annotated[bool, "Only bots were left, so this round was not played."]]


class RecordJson(TypedDict):
    format: Annotated[str, Choices([FORMAT])]
    rules: RulesJson
    players: list[str]
    roll_off: RollOff
    rounds: list[RecordedRoundJson]
    fairness: FairnessJson


class ReviewedMoveJson(RecordedMoveJson):
    chance: Annotated[float, "The probability that it was true, given only its player's own dice."]
    blunder: bool
    better: Annotated[Json | None, ACTION]


class ReviewedRoundJson(TypedDict):
    number: int
    hands: HandsBySeat
    moves: list[ReviewedMoveJson]


class _SeatedMove(NamedTuple):
    seat: int
    move: Move
    stand_in: bool


def game_record(*, game: Game) -> RecordJson:
    if game.started_at is None:
        raise conflict("game_not_active", ErrorText("no_record_yet", "This game has not started, so it has no record."))
    rounds = load_rounds(list(_finished_rounds(game).order_by("number")))
    seats = list(game.seats.select_related("user").order_by("number"))
    return {
        "format": FORMAT,
        "rules": asdict(game.rules),
        "players": [_name(seat) for seat in seats],
        "roll_off": game.roll_off,
        "rounds": [_round_json(game, seats, state) for state in rounds],
        "fairness": fairness_json(game),
    }


def review(*, game: Game, number: Filter[int], cursor: str | None, limit: int) -> Page[ReviewedRoundJson]:
    rounds, numbers = _finished_rounds(game), alternatives(number)
    page = paginate(rounds.filter(number__in=numbers) if numbers else rounds, "number", cursor, limit)
    return Page([review_round(state, game.rules) for state in load_rounds(page.items)], page.cursor)


def review_round(state: RoundState, rules: Rules) -> ReviewedRoundJson:
    reviewed: list[ReviewedMoveJson] = []
    for view, made in decisions(state, rules):
        verdict = review_move(view, made.move)
        better = verdict.better.as_json() if verdict.better else None
        chance = round(verdict.chance, 4)
        reviewed.append({**_move_json(made), "chance": chance, "blunder": verdict.blunder, "better": better})
    return {"number": state.row.number, "hands": [list(hand) for hand in state.hands], "moves": reviewed}


def decisions(state: RoundState, rules: Rules) -> Iterator[tuple[SeatView, _SeatedMove]]:
    """Yield each bid and call of a finished round, with what its player could see just before it."""
    final, hands = state.position(rules), state.hands
    for index, made in enumerate(_moves(state, rules)):
        if made.move.type not in VOID_REASONS:
            before = replace(final, bids=final.bids[:index], palifico=final.palifico and not made.move.palifico)
            yield SeatView(before, made.seat, hands[made.seat]), made


def _finished_rounds(game: Game) -> QuerySet[Round]:
    return Round.objects.filter(game=game).exclude(call="")


def _name(seat: Seat) -> str:
    if seat.bot:
        return f"{seat.bot} bot {seat.number}"
    return seat.user.username if seat.user and not seat.user.leaving else "(deleted)"


def _round_json(game: Game, seats: list[Seat], state: RoundState) -> RecordedRoundJson:
    moves = [_move_json(made) for made in _moves(state, game.rules)]
    played: RecordedRoundJson = {"hands": [list(hand) for hand in state.hands], "moves": moves}
    if all(seat.bot for seat in seats if state.row.dice[seat.number]):
        played["conceded"] = True
    follows_restore = any(redeal["round"] == state.row.number for redeal in game.redeals)
    return {"number": state.row.number, **played} if follows_restore else played


def _moves(state: RoundState, rules: Rules) -> Iterator[_SeatedMove]:
    row = state.row
    declared = row.palifico and rules.palifico == "declared"
    for index, made in enumerate(state.bids):
        yield _SeatedMove(made.seat, bid(made.quantity, made.face, palifico=declared and not index), made.stand_in)
    if row.caller is not None:
        yield _SeatedMove(row.caller, Move(MoveType(row.call)), row.stand_in)
    elif row.loser is not None:
        yield _SeatedMove(row.loser, Move(_VOIDING_MOVES[row.void_reason]), stand_in=False)


def _move_json(made: _SeatedMove) -> RecordedMoveJson:
    stand_in = {"stand_in": True} if made.stand_in else {}
    return cast(RecordedMoveJson, {"seat": made.seat, **made.move.as_json(), **stand_in})
