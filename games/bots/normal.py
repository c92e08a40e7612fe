"""The `normal` level: the exact odds, and nothing else."""

from random import Random

from games.bots.odds import calls, chance, least_raises
from games.engine.moves import DUDO, Move, MoveType
from games.engine.view import SeatView


def choose(view: SeatView, rng: Random) -> Move:
    return max(least_raises(view) + calls(view), key=lambda move: chance(view, move))


def interject(view: SeatView, rng: Random) -> Move | None:
    useful = [call for call in calls(view) if call == DUDO or len(view.hand) < view.round.rules.dice]
    return next((call for call in useful if chance(view, call) > (0.9 if call == DUDO else 0.5)), None)


def stand_in(view: SeatView, rng: Random) -> Move:
    move = choose(view, rng)
    if move.type != MoveType.BID:
        return move
    raises = least_raises(view)
    return rng.choices(raises, [chance(view, option) ** 3 + 1e-12 for option in raises])[0]
