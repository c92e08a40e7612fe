"""Seeded games between honest bots and bots that see a partner's hand, for measuring collusion detection."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import permutations
from random import Random
from typing import NamedTuple

from games.bots import levels, normal
from games.bots.odds import chance, least_raises
from games.engine.dice import Cup, Hands
from games.engine.game import Ending, play
from games.engine.moves import CALZA, DUDO, Move
from games.engine.round import Round, open_round
from games.engine.rules import Rules
from games.engine.view import SeatView
from games.moderation.collusion import NONE, Finding, add, judge, of_round


@dataclass(frozen=True, slots=True)
class Bot:
    """Plays at `level`, except in a fraction `peeks` of the rounds, where it plays as `normal` with both hands."""

    name: str
    level: str
    partner: str | None = None
    peeks: float = 0.0
    spares: bool = False  # It does not doubt its partner while it can raise, unless they are the last two.


class Called(NamedTuple):
    """A finished round, as `of_round` takes it."""

    position: Round
    hands: Hands
    caller: int
    call: Move


def play_series(table: Sequence[Bot], rules: Rules, games: int, seed: str) -> Iterator[dict[tuple[Bot, Bot], Finding]]:
    """After each game, yield the finding so far for each caller and partner. Seats are drawn anew every game."""
    sums = dict.fromkeys(permutations(table, 2), NONE)
    rng = Random(seed)
    for game in range(games):
        seated = rng.sample(table, len(table))
        for called in play_game(seated, rules, f"{seed}:{game}"):
            for seat, evidence in of_round(*called).items():
                pair = seated[called.caller], seated[seat]
                sums[pair] = add(sums[pair], evidence)
        totals = {bot: reduce(add, (sums[bot, other] for other in table if other != bot)) for bot in table}
        yield {pair: judge(evidence, totals[pair[0]]) for pair, evidence in sums.items()}


def play_game(table: Sequence[Bot], rules: Rules, seed: str) -> Iterator[Called]:
    """Play one game, with the bots seated in the order given."""
    rng, cup = Random(seed), Cup(seed.encode())
    seats = {bot.name: seat for seat, bot in enumerate(table)}
    partners = [seats.get(bot.partner) if bot.partner else None for bot in table]
    position: Round | None = open_round(rules, 1, [rules.dice] * len(table), rng.randrange(len(table)))
    while position:
        hands = cup.deal(position.number, position.dice)
        actors = []
        for seat, (bot, partner) in enumerate(zip(table, partners, strict=True)):
            allied = partner is not None and bool(hands[partner]) and not position.heads_up
            seen = hands[partner] if partner is not None and allied and rng.random() < bot.peeks else ()
            actors.append(_Actor(bot.level, seat, hands[seat], seen, partner if allied and bot.spares else None, rng))
        while True:
            seat, move = _next_move(actors, position)
            after = play(position, hands, seat, move)
            if isinstance(after, Ending):
                break
            position = after
        yield Called(position, hands, seat, move)
        position = after.next_round


@dataclass(frozen=True, slots=True)
class _Actor:
    """A bot's state during one round. `seen` is its partner's hand, or empty."""

    level: str
    seat: int
    hand: tuple[int, ...]
    seen: tuple[int, ...]
    spared: int | None
    rng: Random

    def choose(self, position: Round) -> Move:
        view = SeatView(position, self.seat, self.hand + self.seen)
        move = levels.choose("normal" if self.seen else self.level, view, self.rng)
        if move == DUDO and position.bids[-1].seat == self.spared:
            return max(least_raises(view), key=lambda option: chance(view, option), default=move)
        return move

    def interject(self, position: Round) -> Move | None:
        view = SeatView(position, self.seat, self.hand)
        if not self.seen:
            return levels.interject(self.level, view, self.rng)
        may_regain = len(self.hand) < position.rules.dice and view.legal.calza
        knowing = replace(view, hand=self.hand + self.seen)
        return CALZA if may_regain and chance(knowing, CALZA) > normal.CALZA_OUT_OF_TURN else None


def _next_move(actors: Sequence[_Actor], position: Round) -> tuple[int, Move]:
    """After a bid, the other seats may call out of turn, in order of play, before the player to move chooses."""
    to_move = position.to_move
    for actor in (*actors[to_move + 1 :], *actors[:to_move]) if position.bids else ():
        if actor.hand and (call := actor.interject(position)):
            return actor.seat, call
    return to_move, actors[to_move].choose(position)
