"""The `normal` level: it plays by the exact odds of each move, and ignores what the bids reveal."""

from dataclasses import replace
from random import Random

from games.bots.odds import calls, chance
from games.engine.bids import Span, count_dice, counting_faces
from games.engine.dice import ACE
from games.engine.moves import CALZA, DUDO, Move, MoveType, bid
from games.engine.view import SeatView

# A wrong dudo always costs a die, and a false raise only if it is doubted, so a dudo's chance counts for less.
DUDO_WEIGHT = 0.45
# With three or more players, a bid this likely is safe enough, and a high one keeps the turn from coming back.
SAFE_AT_A_TABLE = 0.7
DUDO_OUT_OF_TURN = 0.9
CALZA_OUT_OF_TURN = 0.5
STAND_IN_BLUFF = 0.1  # The stand-in makes no bid less likely than this, unless all its bids are.


def choose(view: SeatView, rng: Random) -> Move:
    safe = _safe(view)
    spans, declares = _spans(view)
    raises = [_highest_safe(view, span, declares, safe) for span in spans]
    likeliest = max((chance(view, bid(span.min, span.face, palifico=declares)) for span in spans), default=0.0)
    worth = {call: chance(view, call) * (DUDO_WEIGHT if call == DUDO else 1) for call in calls(view)}
    if not raises or max(worth.values(), default=0.0) > likeliest:
        return max(worth, key=worth.__getitem__)
    return max(raises, key=lambda move: (min(chance(view, move), safe), *_tie_break(view, move)))


def interject(view: SeatView, rng: Random) -> Move | None:
    legal = view.legal
    if legal.calza and len(view.hand) < view.round.rules.dice and chance(view, CALZA) > CALZA_OUT_OF_TURN:
        return CALZA
    return DUDO if legal.dudo and chance(view, DUDO) > DUDO_OUT_OF_TURN else None


def stand_in(view: SeatView, rng: Random) -> Move:
    """Call when `normal` would. Otherwise draw a face by its odds, at a quantity that does not depend on the hand."""
    move = choose(view, rng)
    if move.type != MoveType.BID:
        return move
    spans, declares = _spans(view)
    blind = replace(view, hand=())
    raises = [_highest_safe(blind, span, declares, _safe(view)) for span in spans]
    odds = {option: chance(view, option) for option in raises}
    floor = min(STAND_IN_BLUFF, max(odds.values()))
    return rng.choices(raises, [odds[option] ** 2 * (odds[option] >= floor) for option in raises])[0]


def _safe(view: SeatView) -> float:
    return 1.0 if view.round.heads_up else SAFE_AT_A_TABLE


def _spans(view: SeatView) -> tuple[tuple[Span, ...], bool]:
    """Return the bids to choose from, and whether they declare palifico, which it does whenever it may."""
    legal = view.legal
    return legal.palifico_bids or legal.bids, bool(legal.palifico_bids)


def _highest_safe(view: SeatView, span: Span, declares: bool, safe: float) -> Move:
    """Return the highest bid of a face whose chance to hold is at least `safe`, or else the lowest."""
    quantity = span.min
    while quantity < span.max and chance(view, bid(quantity + 1, span.face, palifico=declares)) >= safe:
        quantity += 1
    return bid(quantity, span.face, palifico=declares)


def _tie_break(view: SeatView, move: Move) -> tuple[int, int, int]:
    """Prefer the face it holds most of, and then the higher bid."""
    wild = view.round.aces_wild and not move.palifico
    held = count_dice([view.hand], counting_faces(move.face, aces_wild=wild))
    return (held, 2 * move.quantity, 7) if wild and move.face == ACE else (held, move.quantity, move.face)
