"""Playing a move: a bid continues the round, and any other move ends it and sets up the next."""

from dataclasses import dataclass, replace

from games.engine.bids import Bid, count_dice, counting_faces
from games.engine.dice import Hands
from games.engine.legal import refusal
from games.engine.moves import Move, MoveType
from games.engine.round import Round, next_with_dice, open_round, players_left

VOID_REASONS = {
    MoveType.RESIGN: "resigned",
    MoveType.FORFEIT: "forfeit",
    MoveType.REMOVED: "removed",
    MoveType.TIMEOUT_DIE: "timeout",
}


@dataclass(frozen=True, slots=True)
class Out:
    seat: int
    reason: str
    place: int


@dataclass(frozen=True, slots=True)
class Ending:
    """How a round ended. `dice` is what each seat has afterwards; `next_round` is None once the game is won."""

    call: str
    dice: tuple[int, ...]
    next_round: Round | None
    caller: int | None = None
    count: int | None = None
    loser: int | None = None
    gainer: int | None = None
    void_reason: str | None = None

    @property
    def winner(self) -> int | None:
        return None if self.next_round else next_with_dice(self.dice, 0)

    @property
    def out(self) -> Out | None:
        if self.loser is None or self.dice[self.loser]:
            return None
        reason = "no_dice" if self.void_reason is None or self.void_reason == "timeout" else self.void_reason
        return Out(self.loser, reason, players_left(self.dice) + 1)


def play(round_: Round, hands: Hands, seat: int, move: Move) -> Round | Ending:
    """Return the round after a bid, or its ending after any other move. Raises Refusal."""
    if refused := refusal(round_, seat, move):
        raise refused
    if move.type == MoveType.BID:
        made = Bid(seat, move.quantity, move.face)
        return replace(round_, bids=(*round_.bids, made), palifico=round_.palifico or move.palifico)
    if move.type in VOID_REASONS:
        return _void(round_, seat, move.type)
    return _call(round_, hands, seat, move.type)


def _call(round_: Round, hands: Hands, caller: int, call: MoveType) -> Ending:
    standing = round_.bids[-1]
    count = count_dice(hands, counting_faces(standing.face, aces_wild=round_.aces_wild))
    dice = list(round_.dice)
    if call == MoveType.CALZA and count == standing.quantity:
        dice[caller] = min(dice[caller] + 1, round_.rules.dice)
        return Ending(call.value, tuple(dice), _next_round(round_, dice, caller), caller, count, gainer=caller)
    loser = standing.seat if call == MoveType.DUDO and count < standing.quantity else caller
    dice[loser] -= 1
    opener = loser if dice[loser] else next_with_dice(dice, loser)
    following = _next_round(round_, dice, opener, fell_to_one=dice[loser] == 1)
    return Ending(call.value, tuple(dice), following, caller, count, loser=loser)


def _void(round_: Round, seat: int, cause: MoveType) -> Ending:
    dice = list(round_.dice)
    dice[seat] = dice[seat] - 1 if cause == MoveType.TIMEOUT_DIE else 0
    following = _next_round(round_, dice, next_with_dice(dice, seat))
    return Ending("void", tuple(dice), following, loser=seat, void_reason=VOID_REASONS[cause])


def _next_round(round_: Round, dice: list[int], opener: int, *, fell_to_one: bool = False) -> Round | None:
    if players_left(dice) == 1:
        return None
    return open_round(
        round_.rules, round_.number + 1, dice, opener, fell_to_one=fell_to_one, palifico_spent=round_.palifico_spent
    )
