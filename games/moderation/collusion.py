"""Evidence that a player's calls follow another player's hidden dice. docs/cheating.md explains the method."""

from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

from games.bots.odds import at_least, binomial, exactly
from games.engine.bids import count_dice, counting_faces
from games.engine.dice import Hands
from games.engine.moves import Move, MoveType
from games.engine.round import Round

THRESHOLD = 3.0
VARIANCE_FLOOR = 0.01  # Reduces the weight of a call whose result barely depended on the partner's hand.


class _Sums(NamedTuple):
    """The elements of `Evidence`. They are stored in the database, so their order and meaning must not change.

    A call's lift is how much the partner's actual hand raised its chance of being right, in standard deviations.
    """

    calls: float = 0.0
    right: float = 0.0
    expected: float = 0.0
    blind_lift: float = 0.0  # Calls on a face that the partner had not bid in that round.
    blind_weight: float = 0.0
    hinted_lift: float = 0.0  # Calzas on a face that the partner had bid.
    hinted_weight: float = 0.0


Evidence = tuple[float, ...]
NONE: Evidence = tuple(_Sums())


@dataclass(frozen=True, slots=True)
class Finding:
    """`expected` is the expected number of right calls, given the caller's dice. `score` is roughly a z-score."""

    calls: int
    right: int
    expected: float
    score: float
    flagged: bool


@dataclass(frozen=True, slots=True)
class _Allowance:
    """The lift per unit of weight that an honest player may get on one kind of call, by inference from the bids."""

    presumed: float  # The prior, which the caller's lift on other players' hands then updates.
    presumed_weight: float
    margin: float

    def excess(self, lift: float, weight: float, all_lift: float, all_weight: float) -> tuple[float, float]:
        """Return the lift beyond what the caller gets from other players' hands, and its variance."""
        known = all_weight - weight + self.presumed_weight
        skill = max((all_lift - lift + self.presumed * self.presumed_weight) / known, 0.0)
        return lift - (skill + self.margin) * weight, weight + weight**2 / known


_BLIND = _Allowance(presumed=0.0, presumed_weight=30.0, margin=0.1)
_HINTED = _Allowance(presumed=1.5, presumed_weight=3.0, margin=0.0)
_HINTED_SHARE = 0.5


def add(a: Evidence, b: Evidence) -> Evidence:
    return tuple(x + y for x, y in zip(a, b, strict=True))


def of_round(position: Round, hands: Hands, caller: int, call: Move) -> dict[int, Evidence]:
    """Return the evidence that `caller` knew the hand of each other seat that had dice.

    `position` is the round after its last bid. Raises ValueError unless `call` is a dudo or a calza on a bid.
    """
    standing = position.standing
    if standing is None or call.type not in (MoveType.DUDO, MoveType.CALZA):
        raise ValueError("Only a round that ended in a dudo or a calza is evidence.")
    calza = call.type == MoveType.CALZA
    faces = counting_faces(standing.face, aces_wild=position.aces_wild)
    held = [count_dice([hand], faces) for hand in hands]
    needed = standing.quantity - held[caller]
    unseen = position.dice_in_play - position.dice[caller]
    hinted = {bid.seat for bid in position.bids if bid.face == standing.face}

    def chance(hits: int, dice: int) -> float:
        return exactly(hits, dice, len(faces)) if calza else 1 - at_least(hits, dice, len(faces))

    tally = _Sums(calls=1.0, right=chance(standing.quantity - sum(held), 0), expected=chance(needed, unseen))

    def evidence_for(seat: int) -> _Sums:
        # Not scored: with two players left there is no third to cheat, and a dudo on a face that this seat has bid
        # mostly reflects how often that seat bluffs.
        if position.heads_up or (seat in hinted and not calza):
            return tally
        dice = position.dice[seat]
        gains = [chance(needed - hits, unseen - dice) - tally.expected for hits in range(dice + 1)]
        variance = sum(odds * gain**2 for odds, gain in zip(binomial(dice, len(faces)), gains, strict=True))
        lift, weight = gains[held[seat]] / sqrt(variance + VARIANCE_FLOOR), variance / (variance + VARIANCE_FLOOR)
        if seat in hinted:
            return tally._replace(hinted_lift=lift, hinted_weight=weight)
        return tally._replace(blind_lift=lift, blind_weight=weight)

    return {seat: tuple(evidence_for(seat)) for seat, dice in enumerate(position.dice) if dice and seat != caller}


def judge(with_partner: Evidence, with_everyone: Evidence) -> Finding:
    """Compare a caller's evidence for one partner with their total over all partners, including that one."""
    pair, whole = _Sums(*with_partner), _Sums(*with_everyone)
    blind, blind_variance = _BLIND.excess(pair.blind_lift, pair.blind_weight, whole.blind_lift, whole.blind_weight)
    hinted, hinted_variance = _HINTED.excess(
        pair.hinted_lift, pair.hinted_weight, whole.hinted_lift, whole.hinted_weight
    )
    # The 1 keeps a few lucky calls from scoring high.
    score = (blind + _HINTED_SHARE * hinted) / sqrt(blind_variance + _HINTED_SHARE**2 * hinted_variance + 1)
    return Finding(round(pair.calls), round(pair.right), pair.expected, score, score >= THRESHOLD)
