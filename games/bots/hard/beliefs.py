"""What the bids of this round say about the hidden hands, by Bayes' rule."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import mul

from games.bots.hard.hands import Weights, column, prior
from games.bots.hard.opponent import likelihood
from games.engine.bids import count_dice, counting_faces
from games.engine.round import Round
from games.engine.view import SeatView

BIDS_READ = 3  # Only each player's latest bids are read, so that a long round takes no longer to think about.


@dataclass(frozen=True, slots=True)
class Count:
    """The chance of each number of dice, from 0 up."""

    chances: Sequence[float]

    def at_least(self, quantity: int) -> float:
        return sum(self.chances[max(quantity, 0) :])

    def exactly(self, quantity: int) -> float:
        return self.chances[quantity] if 0 <= quantity < len(self.chances) else 0.0

    def plus(self, other: Sequence[float]) -> "Count":
        total = [0.0] * (len(self.chances) + len(other) - 1)
        for more, chance in enumerate(other):
            for count, before in enumerate(self.chances, more):
                total[count] += before * chance
        return Count(total)


class Beliefs:
    def __init__(self, view: SeatView) -> None:
        self.view = view
        others = [seat for seat, dice in enumerate(view.round.dice) if dice and seat != view.seat]
        self.hands = {seat: _posterior(view.round, seat) for seat in others}

    def held(self, face: int, wild: bool) -> int:
        return count_dice([self.view.hand], counting_faces(face, aces_wild=wild))

    def of_seat(self, seat: int, face: int, wild: bool) -> list[float]:
        return column(self.view.round.dice[seat], face, wild).gather(self.hands[seat])

    def count(self, face: int, wild: bool, *, without: int | None = None) -> Count:
        """Return how many dice on the table count for a face, leaving out the seat `without`."""
        total = Count([0.0] * self.held(face, wild) + [1.0])
        for seat in self.hands:
            if seat != without:
                total = total.plus(self.of_seat(seat, face, wild))
        return total


def _posterior(round_: Round, seat: int) -> Weights:
    weights = prior(round_.dice[seat])
    own = [index for index, made in enumerate(round_.bids) if made.seat == seat]
    for index in own[-BIDS_READ:]:
        weights = list(map(mul, weights, likelihood(replace(round_, bids=round_.bids[:index]), round_.bids[index])))
    total = sum(weights)
    return [weight / total for weight in weights]
