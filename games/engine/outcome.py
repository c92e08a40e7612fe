"""The outcome of an ended round. It is derived only here: clients and emails just put it into words."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum


class Verdict(StrEnum):
    """How the count compares with the bid. The first two follow a dudo, and the others a calza."""

    HOLDS = "holds"
    FAILS = "fails"
    EXACT = "exact"
    INEXACT = "inexact"


class Effect(StrEnum):
    LOST_DIE = "lost_die"
    LOST_LAST_DIE = "lost_last_die"
    REGAINED_DIE = "regained_die"
    KEPT_FULL_HAND = "kept_full_hand"  # An exact calza by a player who has no die to regain.
    LEFT_GAME = "left_game"  # By resigning, by forfeit, or by a moderator's removal.


@dataclass(frozen=True, slots=True)
class Outcome:
    """`effect` is what happened to `seat`. A void round has no verdict."""

    seat: int
    effect: Effect
    verdict: Verdict | None


def round_outcome(
    call: str,
    caller: int | None,
    loser: int | None,
    void_reason: str | None,
    dice_before: Sequence[int],
    dice_after: Sequence[int],
) -> Outcome:
    """The arguments are those that an `Ending`, a stored round and a `round_ended` event all have."""
    if loser is None:
        assert caller is not None
        regained = dice_after[caller] > dice_before[caller]
        return Outcome(caller, Effect.REGAINED_DIE if regained else Effect.KEPT_FULL_HAND, Verdict.EXACT)
    effect = Effect.LOST_DIE if dice_after[loser] else Effect.LOST_LAST_DIE
    if call == "void":
        return Outcome(loser, effect if void_reason == "timeout" else Effect.LEFT_GAME, None)
    if call == "calza":
        return Outcome(loser, effect, Verdict.INEXACT)
    return Outcome(loser, effect, Verdict.HOLDS if loser == caller else Verdict.FAILS)
