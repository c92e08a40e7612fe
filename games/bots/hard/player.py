"""Chooses `hard`'s move: from the solved tables with two dice in play, and otherwise by lookahead."""

from math import exp
from random import Random

from games.bots.endgame.tables import equilibrium_move
from games.bots.hard.lookahead import Lookahead
from games.engine.moves import CALZA, DUDO, Move
from games.engine.view import SeatView

# A move that is worth this much less than the best is e times rarer. Sampling makes the bot less predictable.
TEMPERATURE = 0.01
TEMPERATURE_OPENING = 0.02
LEANING = 0.04  # Added to a calza on its turn and to a declaration of palifico, which the lookahead undervalues.
DUDO_OUT_OF_TURN = 0.9  # It must be nearly sure, since passing leaves the risk to the player to move.


def choose(view: SeatView, rng: Random) -> Move:
    if view.round.dice_in_play == 2 and (solved := equilibrium_move(view, rng)):
        return solved
    ahead = Lookahead(view)
    weighed = ahead.calls() | ahead.bids()
    worth = {move: value + LEANING * (move == CALZA or move.palifico) for move, value in weighed.items()}
    best = max(worth.values())
    temperature = TEMPERATURE if view.round.bids else TEMPERATURE_OPENING
    return rng.choices(list(worth), [exp((value - best) / temperature) for value in worth.values()])[0]


def interject(view: SeatView, rng: Random) -> Move | None:
    may_regain = len(view.hand) < view.round.rules.dice
    if not (may_regain or view.legal.dudo):
        return None
    ahead = Lookahead(view)
    if may_regain and ahead.calls().get(CALZA, 0.0) > ahead.silence():
        return CALZA
    return DUDO if ahead.chances().get(DUDO, 0.0) > DUDO_OUT_OF_TURN else None
