"""Exact odds from one seat: its own hand is known, and every other die is fair."""

from functools import cache
from itertools import accumulate
from math import comb

from games.engine.bids import count_dice, counting_faces
from games.engine.moves import CALZA, DUDO, Move, MoveType, bid
from games.engine.view import SeatView


@cache
def binomial(dice: int, sides: int) -> tuple[float, ...]:
    """Return the chance of each number of hits among `dice` dice, when `sides` of the six faces are hits."""
    return tuple(_ways(dice, sides, hits) / 6**dice for hits in range(dice + 1))


@cache
def _tails(dice: int, sides: int) -> tuple[float, ...]:
    """Return the chance of at least each number of hits. Integers are summed, so that a certainty is exactly 1."""
    ways = accumulate(_ways(dice, sides, hits) for hits in range(dice, -1, -1))
    return tuple(total / 6**dice for total in ways)[::-1]


def _ways(dice: int, sides: int, hits: int) -> int:
    return int(comb(dice, hits) * sides**hits * (6 - sides) ** (dice - hits))


def at_least(hits: int, dice: int, sides: int) -> float:
    return _tails(dice, sides)[max(hits, 0)] if hits <= dice else 0.0


def exactly(hits: int, dice: int, sides: int) -> float:
    return binomial(dice, sides)[hits] if 0 <= hits <= dice else 0.0


def chance(view: SeatView, move: Move) -> float:
    """Return the chance that a bid holds, that a dudo is right, or that a calza is exact."""
    round_ = view.round
    claim = move if move.type == MoveType.BID else round_.bids[-1]
    faces = counting_faces(claim.face, aces_wild=round_.aces_wild and not move.palifico)
    needed = claim.quantity - count_dice([view.hand], faces)
    unseen = round_.dice_in_play - len(view.hand)
    if move.type == MoveType.CALZA:
        return exactly(needed, unseen, len(faces))
    holds = at_least(needed, unseen, len(faces))
    return holds if move.type == MoveType.BID else 1 - holds


def least_raises(view: SeatView) -> list[Move]:
    """Return the cheapest legal bid of each face, which is also the likeliest of that face."""
    return [bid(span.min, span.face) for span in view.legal.bids]


def calls(view: SeatView) -> list[Move]:
    legal = view.legal
    return [DUDO] * legal.dudo + [CALZA] * legal.calza
