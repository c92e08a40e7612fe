"""The signal as it develops over a series of simulated games at one table."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import permutations
from random import Random

from games.collusion.evidence import NONE, Finding, add, judge, of_round
from games.collusion.simulation import Bot, play_game
from games.engine.rules import Rules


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
