"""The `easy` level: a beginner, who counts by rule of thumb and makes a beginner's mistakes."""

from random import Random

from games.bots.odds import chance, least_raises
from games.engine.bids import count_dice, counting_faces
from games.engine.moves import CALZA, DUDO, Move, bid
from games.engine.view import SeatView

FORGETS_ACES = 0.25  # How often it overlooks that the other players' aces are wild.
MISCOUNT = 0.3  # The standard deviation of its guess at the hidden dice, divided by the root of their number.
FOLLOWS = 0.3  # How often it raises the standing face by one without looking for better.
OVERBIDS = 0.12
DECLARES = 0.5
TRIES_CALZA = 0.15  # How often it calls a bid that feels exact, on its turn.
BUTTS_IN = 0.04  # The same out of turn, and for a dudo on a bid that feels far too high.


def choose(view: SeatView, rng: Random) -> Move:
    legal, standing = view.legal, view.round.standing
    if legal.palifico_bids and rng.random() < DECLARES:
        return bid(1, view.hand[0], palifico=True)
    guessed = _guess_counts(view, rng)
    raises = least_raises(view)
    if standing:
        excess = standing.quantity - guessed[standing.face]
        if legal.calza and abs(excess) < 0.5 and rng.random() < TRIES_CALZA and chance(view, CALZA):
            return CALZA
        if not raises or (excess > 0.5 and chance(view, DUDO)):
            return DUDO
        if rng.random() < FOLLOWS:
            raises = [move for move in raises if move.face == standing.face] or raises
    move = max(raises, key=lambda move: guessed[move.face] - move.quantity)
    quantity = move.quantity if standing else max(1, int(guessed[move.face]) - 1)
    return bid(min(quantity + (rng.random() < OVERBIDS), view.round.dice_in_play), move.face)


def interject(view: SeatView, rng: Random) -> Move | None:
    legal, standing = view.legal, view.round.standing
    if standing is None or rng.random() >= BUTTS_IN:
        return None
    excess = standing.quantity - _guess_counts(view, rng)[standing.face]
    if legal.calza and abs(excess) < 0.5 and chance(view, CALZA):
        return CALZA
    return DUDO if legal.dudo and excess > 1.5 and chance(view, DUDO) else None


def _guess_counts(view: SeatView, rng: Random) -> dict[int, float]:
    """Guess how many of each face lie on the table."""
    unseen = view.round.dice_in_play - len(view.hand)
    forgets = rng.random() < FORGETS_ACES
    guesses = {}
    for face in range(1, 7):
        faces = counting_faces(face, aces_wild=view.round.aces_wild)
        hidden = rng.gauss(unseen * (1 if forgets else len(faces)) / 6, MISCOUNT * unseen**0.5)
        guesses[face] = count_dice([view.hand], faces) + max(hidden, 0.0)
    return guesses
