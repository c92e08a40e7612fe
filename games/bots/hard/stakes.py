"""What each way for a round to end is worth to one seat."""

from dataclasses import dataclass

from games.engine.view import SeatView

DICE_POWER = 1.3  # A player's chance to win the game is taken as their share of dice ** this.


@dataclass(frozen=True, slots=True)
class Stakes:
    """Values, by the seat that loses or regains a die. The bot's own loss is 0, and the average opponent's is 1."""

    loses: dict[int, float]
    regains: dict[int, float]


def stakes(view: SeatView) -> Stakes:
    round_ = view.round
    seats = [seat for seat, dice in enumerate(round_.dice) if dice]

    def share(changed: int, change: int) -> float:
        dice = list(round_.dice)
        dice[changed] = min(dice[changed] + change, round_.rules.dice)
        strengths: list[float] = [count**DICE_POWER for count in dice]
        return strengths[view.seat] / sum(strengths)

    worst = share(view.seat, -1)
    unit = sum(share(seat, -1) - worst for seat in seats) / (len(seats) - 1)
    return Stakes(*({seat: (share(seat, change) - worst) / unit for seat in seats} for change in (-1, 1)))
