"""Bids, and the order in which they rise."""

from collections.abc import Iterable
from dataclasses import dataclass

from games.engine.dice import ACE, FACES, Hand


@dataclass(frozen=True, slots=True)
class Bid:
    seat: int
    quantity: int
    face: int

    def __str__(self) -> str:
        return f"{self.quantity}×{self.face}"


@dataclass(frozen=True, slots=True)
class Span:
    """The quantities that may be bid of one face."""

    face: int
    min: int
    max: int


def least_raise(standing: Bid, face: int, *, aces_wild: bool, face_may_drop: bool) -> int | None:
    """Return the least quantity of `face` that beats `standing`, or None if no quantity does."""
    if face == standing.face:
        return standing.quantity + 1
    if aces_wild and face == ACE:
        return (standing.quantity + 1) // 2
    if aces_wild and standing.face == ACE:
        return 2 * standing.quantity + 1
    if face > standing.face:
        return standing.quantity
    return standing.quantity + 1 if face_may_drop else None


def bid_rank(quantity: int, face: int, *, aces_wild: bool) -> tuple[int, int]:
    """Return a key that sorts bids from low to high. Wild aces rank just above twice as many of any other face."""
    return (2 * quantity, FACES[-1] + 1) if aces_wild and face == ACE else (quantity, face)


def counting_faces(face: int, *, aces_wild: bool) -> tuple[int, ...]:
    return (ACE, face) if aces_wild and face != ACE else (face,)


def count_dice(hands: Iterable[Hand], faces: tuple[int, ...]) -> int:
    return sum(die in faces for hand in hands for die in hand)
