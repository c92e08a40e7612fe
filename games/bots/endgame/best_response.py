"""How much a strategy can lose: the exact best response, over every history of bids."""

from dataclasses import dataclass
from operator import mul

from games.bots.endgame.tree import Position, Showdown, Strategy, Vector, extend, payoffs

ALWAYS_DOUBT = {"dudo": [1.0] * 6}  # What a strategy does after a history that it does not list.


@dataclass(frozen=True, slots=True)
class Bounds:
    """What the opener scores, at ±1 a game, when the responder or the opener leaves the strategy for the best reply.

    The value of the game lies between the two.
    """

    low: float
    high: float

    @property
    def value(self) -> float:
        return (self.low + self.high) / 2

    @property
    def exploitability(self) -> float:
        """Return what a best response gains as opener and as responder, added together."""
        return self.high - self.low


def bounds(root: Position, strategy: Strategy, calza_worth: float) -> Bounds:
    def best(position: Position, history: str, seat: int, reach: Vector) -> Vector:
        own_turn = position.seat == seat
        mix = strategy.get(history, ALWAYS_DOUBT)
        values = [[0.0] * 6] * (not own_turn)
        for move in position.moves if own_turn else mix:
            after = position.moves[move]
            onward = reach if own_turn else list(map(mul, reach, mix[move]))
            if isinstance(after, Showdown):
                values.append(payoffs(after, calza_worth, onward, as_caller=own_turn))
            elif any(onward):
                values.append(best(after, extend(history, move), seat, onward))
        return [max(by_move) if own_turn else sum(by_move) for by_move in zip(*values, strict=True)]

    opener, responder = (sum(best(root, "", seat, [1 / 6] * 6)) / 6 for seat in (0, 1))
    return Bounds(-responder, opener)
