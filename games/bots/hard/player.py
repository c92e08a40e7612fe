"""The choice of a move."""

from math import exp
from random import Random

from games.bots.endgame.tables import equilibrium_move
from games.bots.hard.lookahead import Lookahead
from games.engine.moves import Move
from games.engine.view import SeatView

# A move that is worth this much less than the best is e times rarer. The draw makes it hard to read.
TEMPERATURE_OPENING = 0.011
TEMPERATURE_HEADS_UP = 0.011
TEMPERATURE_AT_A_TABLE = 0.01
SPEAKS_UP = 0.0  # What a call out of turn must be worth above silence.


def choose(view: SeatView, rng: Random) -> Move:
    if view.round.dice_in_play == 2 and (solved := equilibrium_move(view, rng)):
        return solved
    ahead = Lookahead(view)
    worth = ahead.calls() | ahead.bids()
    best, temperature = max(worth.values()), _temperature(view)
    return rng.choices(list(worth), [exp((value - best) / temperature) for value in worth.values()])[0]


def interject(view: SeatView, rng: Random) -> Move | None:
    if not view.legal.dudo and len(view.hand) >= view.round.rules.dice:
        return None  # A calza could regain nothing.
    ahead = Lookahead(view)
    worth = ahead.calls()
    best = max(worth, key=worth.__getitem__, default=None)
    return best if best and worth[best] > ahead.silence() + SPEAKS_UP else None


def _temperature(view: SeatView) -> float:
    if not view.round.heads_up:
        return TEMPERATURE_AT_A_TABLE
    return TEMPERATURE_HEADS_UP if view.round.bids else TEMPERATURE_OPENING
