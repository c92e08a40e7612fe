"""The public state of a round. It holds no hands, so it is safe to show to anyone."""

from collections.abc import Sequence
from dataclasses import dataclass

from games.engine.bids import Bid
from games.engine.rules import Rules


@dataclass(frozen=True, slots=True)
class Round:
    rules: Rules
    number: int
    dice: tuple[int, ...]
    opener: int
    bids: tuple[Bid, ...] = ()
    palifico: bool = False
    palifico_due: bool = False  # The opener has just fallen to one die, and the rules give them the special round.
    palifico_spent: frozenset[int] = frozenset()  # Seats that have already had their one chance of a palifico round.

    @property
    def standing(self) -> Bid | None:
        return self.bids[-1] if self.bids else None

    @property
    def to_move(self) -> int:
        return next_with_dice(self.dice, self.bids[-1].seat) if self.bids else self.opener

    @property
    def dice_in_play(self) -> int:
        return sum(self.dice)

    @property
    def heads_up(self) -> bool:
        return players_left(self.dice) == 2

    @property
    def aces_wild(self) -> bool:
        return self.rules.aces_are_wild(palifico=self.palifico)


def players_left(dice: Sequence[int]) -> int:
    return len(dice) - dice.count(0)


def next_with_dice(dice: Sequence[int], after: int) -> int:
    seat = (after + 1) % len(dice)
    while not dice[seat]:
        seat = (seat + 1) % len(dice)
    return seat


def open_round(
    rules: Rules,
    number: int,
    dice: Sequence[int],
    opener: int,
    *,
    fell_to_one: bool = False,
    palifico_spent: frozenset[int] = frozenset(),
) -> Round:
    """Begin a round. `fell_to_one` says that a call has just taken the opener from two dice to one."""
    offered = rules.palifico != "off" and (rules.palifico_heads_up or players_left(dice) > 2)
    due = fell_to_one and offered and opener not in palifico_spent
    return Round(
        rules=rules,
        number=number,
        dice=tuple(dice),
        opener=opener,
        palifico=due and rules.palifico == "automatic",
        palifico_due=due,
        palifico_spent=palifico_spent | {opener} if fell_to_one else palifico_spent,
    )
