"""Judging a bid or a call by what its player could see."""

from dataclasses import dataclass

from games.bots.odds import calls, chance, least_raises
from games.engine.moves import CALZA, Move, MoveType, bid
from games.engine.view import SeatView

CLEARLY_LIKELIER = 0.4
FAIR_CALL = 0.5  # A call that is right this often is never a blunder.
FAIR_BLUFF = 0.1  # Nor is a bid that holds this often.
FIGHTING_CHANCE = 0.15  # A move with no chance is a blunder if another had at least this much.
FAIR_INTERJECTION = 0.25


@dataclass(frozen=True, slots=True)
class Verdict:
    """`better` is set for a blunder on the player's turn. Out of turn, the better choice was not to call."""

    chance: float
    blunder: bool
    better: Move | None


def review_move(view: SeatView, move: Move) -> Verdict:
    """Judge a legal bid or call. `view` is the position just before it."""
    if move.type not in (MoveType.BID, MoveType.DUDO, MoveType.CALZA):
        raise ValueError(f"Only bids and calls are reviewed, not {move.type}.")
    made = chance(view, move)
    if view.seat != view.round.to_move:
        nothing_to_gain = move == CALZA and len(view.hand) >= view.round.rules.dice
        return Verdict(made, made < (FAIR_CALL if nothing_to_gain else FAIR_INTERJECTION), None)
    if made >= (FAIR_BLUFF if move.type == MoveType.BID else FAIR_CALL):
        return Verdict(made, False, None)
    declarations = [bid(span.min, span.face, palifico=True) for span in view.legal.palifico_bids]
    best = max(calls(view) + least_raises(view) + declarations, key=lambda option: chance(view, option))
    blunder = chance(view, best) - made >= (CLEARLY_LIKELIER if made else FIGHTING_CHANCE)
    return Verdict(made, blunder, best if blunder else None)
