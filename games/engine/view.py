"""What one seat knows."""

from dataclasses import dataclass, field

from games.engine.dice import Hand
from games.engine.legal import Legal, legal
from games.engine.round import Round


@dataclass(frozen=True, slots=True)
class SeatView:
    """The public round and one hand: all that a player, or a bot in their seat, is given."""

    round: Round
    seat: int
    hand: Hand = field(repr=False)

    @property
    def legal(self) -> Legal:
        return legal(self.round, self.seat)
