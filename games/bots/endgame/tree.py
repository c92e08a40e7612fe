"""The full game tree of a one-die game. Its moves and its payoffs come from the engine."""

from dataclasses import dataclass
from operator import mul

from games.bots.endgame.variants import Variant
from games.engine.dice import FACES
from games.engine.game import Ending, play
from games.engine.legal import legal
from games.engine.moves import Move, MoveType
from games.engine.round import Round

Vector = list[float]  # A number for each face of one player's die.
# Maps the bids so far, as in "13 25", to each move's chances by the face of the die: {"26": [0, 0, 0, 0, 0.5, 1]}.
Strategy = dict[str, dict[str, Vector]]


@dataclass(frozen=True, slots=True)
class Showdown:
    """A call's result for the caller, by the caller's die and then the bidder's: 1, -1, or 0 for an exact calza."""

    results: tuple[tuple[int, ...], ...]


@dataclass(frozen=True, slots=True, eq=False)
class Position:
    """All the histories that end in the same bid by the same player share one position."""

    seat: int
    moves: dict[str, "Position | Showdown"]


def label(move: Move) -> str:
    """Name a move in the tables: "25" for 2×5, "25!" if that declares palifico, "dudo" or "calza"."""
    return f"{move.quantity}{move.face}{'!' * move.palifico}" if move.type == MoveType.BID else move.type.value


def extend(history: str, move: str) -> str:
    return f"{history} {move}" if history else move


def build(variant: Variant) -> Position:
    return _position(variant.opening(), {})


def payoffs(showdown: Showdown, calza_worth: float, other_reach: Vector, *, as_caller: bool) -> Vector:
    """Return what a call pays one player for each of their dice, summed over the other player's."""
    worth = (calza_worth, 1.0, -1.0).__getitem__
    if as_caller:
        return [sum(map(mul, map(worth, row), other_reach)) for row in showdown.results]
    return [-sum(map(mul, map(worth, column), other_reach)) for column in zip(*showdown.results, strict=True)]


def _position(round_: Round, known: dict[object, Position]) -> Position:
    key, seat = (round_.standing, round_.palifico), round_.to_move
    if key not in known:
        known[key] = Position(seat, {label(move): _after(round_, move, known) for move in legal(round_, seat).moves()})
    return known[key]


def _after(round_: Round, move: Move, known: dict[object, Position]) -> Position | Showdown:
    after = play(round_, ((1,), (1,)), round_.to_move, move)
    if isinstance(after, Round):
        return _position(after, known)
    return Showdown(tuple(tuple(_result(round_, move, own, other) for other in FACES) for own in FACES))


def _result(round_: Round, call: Move, own: int, other: int) -> int:
    caller = round_.to_move
    ending = play(round_, ((other,), (own,)) if caller else ((own,), (other,)), caller, call)
    assert isinstance(ending, Ending)
    if ending.winner is None:
        return 0
    return 1 if ending.winner == caller else -1
