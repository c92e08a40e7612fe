"""Evidence that a player's calls follow another player's hidden dice."""

from dataclasses import dataclass
from math import sqrt

from games.bots.odds import at_least, binomial, exactly
from games.engine.bids import count_dice, counting_faces
from games.engine.dice import Hands
from games.engine.moves import Move, MoveType
from games.engine.round import Round

Evidence = tuple[float, ...]
NONE: Evidence = (0.0,) * 5
THRESHOLD = 4.0


@dataclass(frozen=True, slots=True)
class Finding:
    calls: int
    right: int
    expected: float
    score: float
    flagged: bool


def add(a: Evidence, b: Evidence) -> Evidence:
    return tuple(x + y for x, y in zip(a, b, strict=True))


def of_round(position: Round, hands: Hands, caller: int, call: Move) -> dict[int, Evidence]:
    """Return the evidence that `caller` knew the hand of each other seat that had dice."""
    standing = position.bids[-1]
    faces = counting_faces(standing.face, aces_wild=position.aces_wild)
    held = [count_dice([hand], faces) for hand in hands]
    needed = standing.quantity - held[caller]
    unseen = position.dice_in_play - position.dice[caller]

    def chance(hits: int, dice: int) -> float:
        return exactly(hits, dice, len(faces)) if call.type == MoveType.CALZA else 1 - at_least(hits, dice, len(faces))

    right, expected = chance(standing.quantity - sum(held), 0), chance(needed, unseen)
    found: dict[int, Evidence] = {}
    for seat, dice in enumerate(position.dice):
        if dice and seat != caller:
            lifts = [chance(needed - hits, unseen - dice) - expected for hits in range(dice + 1)]
            variance = sum(p * lift**2 for p, lift in zip(binomial(dice, len(faces)), lifts, strict=True))
            found[seat] = (1.0, right, expected, lifts[held[seat]], variance)
    return found


def judge(with_partner: Evidence, with_everyone: Evidence) -> Finding:
    """Weigh a caller's sum for one partner against their sum over all partners, that one included."""
    calls, right, expected, lift, variance = with_partner
    skill = max(with_everyone[3] - lift, 0.0) / (with_everyone[4] - variance + 1)
    score = (lift - skill * variance) / sqrt(variance + 0.1)
    return Finding(round(calls), round(right), expected, score, score >= THRESHOLD)
