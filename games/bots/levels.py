"""The bots' entry point: given a level, a seat's view and a random generator, return a legal move."""

from random import Random

from games.bots import easy, normal
from games.bots.hard import player as hard
from games.engine.moves import Move
from games.engine.view import SeatView

LEVELS = ("easy", "normal", "hard")

_CHOOSE = {"easy": easy.choose, "normal": normal.choose, "hard": hard.choose}
_INTERJECT = {"easy": easy.interject, "normal": normal.interject, "hard": hard.interject}


def choose(level: str, view: SeatView, rng: Random) -> Move:
    """Return the move of the seat whose turn it is."""
    return _CHOOSE[level](view, rng)


def interject(level: str, view: SeatView, rng: Random) -> Move | None:
    """Return a call out of turn, or None to pass. Call this once after each bid."""
    legal = view.legal
    return _INTERJECT[level](view, rng) if legal.dudo or legal.calza else None


def stand_in(view: SeatView, rng: Random) -> Move:
    """Return one move for a person who ran out of time. No player may be able to predict `rng`."""
    return normal.stand_in(view, rng)
