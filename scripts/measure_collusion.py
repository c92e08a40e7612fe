"""Measure how many pairs of bots that share hands are flagged for collusion, and how many honest pairs are."""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from tqdm import tqdm

from games.bots.match import confidence_interval
from games.engine.rules import PRESETS
from games.moderation.collusion import THRESHOLD, Finding
from scripts.collusion_simulation import Bot, play_series

CHECKPOINTS = (5, 10, 20, 40, 80)
HONEST = (
    ("normal", "normal", "easy"),
    ("normal", "normal", "easy", "easy"),
    ("hard", "normal", "easy"),
    ("hard", "normal", "normal"),
    ("hard", "hard", "normal", "easy"),
)
VICTIMS = (("normal",), ("normal", "easy"))
HABITS = ((1.0, False), (1.0, True), (0.5, False), (0.25, False))  # How often they peek, and if they spare each other.

Table = tuple[Bot, ...]
History = list[tuple[Finding, Finding]]  # A pair's findings, in both directions, after each game.


def honest(levels: Sequence[str]) -> Table:
    return tuple(Bot(f"honest {number}", level) for number, level in enumerate(levels))


def colluders(peeks: float, spares: bool) -> Table:
    return Bot("a", "normal", "b", peeks, spares), Bot("b", "normal", "a", peeks, spares)


def all_tables(fast: int, slow: int) -> list[Table]:
    """Return `slow` tables of each kind that seats `hard`, and `fast` of each other kind."""
    kinds = [honest(levels) for levels in HONEST]
    kinds += [colluders(*habit) + honest(levels) for habit in HABITS for levels in VICTIMS]
    return [kind for kind in kinds for _ in range(slow if any(bot.level == "hard" for bot in kind) else fast)]


def describe(one: Bot, other: Bot) -> str:
    if one.partner == other.name:
        return f"sharing in {one.peeks:.0%} of rounds" + ", sparing each other" * one.spares
    if one.partner or other.partner:
        return "honest: a colluder and a victim"
    levels = {one.level, other.level}
    if "hard" not in levels:
        return "honest: no `hard`"
    return "honest: `hard` and `normal`" if "normal" in levels else "honest: `hard` and `hard` or `easy`"


def measure(tables: Sequence[Table], preset: str, games: int, seed: int) -> dict[str, list[History]]:
    groups: dict[str, list[History]] = defaultdict(list)
    for number, table in enumerate(tqdm(tables, unit="table")):
        series = list(play_series(table, PRESETS[preset], games, f"{seed}:{number}"))
        for one, other in combinations(table, 2):
            groups[describe(one, other)].append([(found[one, other], found[other, one]) for found in series])
    return groups


def flagged(histories: Sequence[History], games: int) -> str:
    """Count the pairs in which either player was flagged at any time in their first `games` games."""
    count = sum(any(found.flagged for both in history[:games] for found in both) for history in histories)
    low, high = confidence_interval(count, len(histories))
    return f"{count} ({low:.0%}–{high:.0%})"


def report(groups: dict[str, list[History]], games: int) -> None:
    checkpoints = [*(checkpoint for checkpoint in CHECKPOINTS if checkpoint < games), games]
    heads = ["pair", "pairs", *(f"by {n} games" for n in checkpoints), "top score", "calls right", "own dice allow"]
    rows = [heads, ["---"] * len(heads)]
    for name, histories in sorted(groups.items()):
        top = max(found.score for history in histories for both in history for found in both)
        last = [found for history in histories for found in history[-1]]
        calls = max(sum(found.calls for found in last), 1)
        right, expected = sum(found.right for found in last) / calls, sum(found.expected for found in last) / calls
        counts = [flagged(histories, checkpoint) for checkpoint in checkpoints]
        rows.append([name, str(len(histories)), *counts, f"{top:.1f}", f"{right:.0%}", f"{expected:.0%}"])
    print(f"Pairs that reached a score of {THRESHOLD}, with 95% intervals:\n")
    for row in rows:
        print(f"| {' | '.join(row)} |")


def positive(text: str) -> int:
    if (number := int(text)) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return number


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--seed", type=int, default=1, help="fixes all dice and choices")
    parser.add_argument("--games", type=positive, default=CHECKPOINTS[-1], help="games at each table")
    parser.add_argument("--tables", type=positive, default=20, help="tables of each kind without `hard`")
    parser.add_argument("--hard-tables", type=positive, default=8, help="tables of each kind with `hard`")
    parser.add_argument("--preset", choices=PRESETS, default="standard", help="the rules")
    options = parser.parse_args()
    tables = all_tables(options.tables, options.hard_tables)
    report(measure(tables, options.preset, options.games, options.seed), options.games)


if __name__ == "__main__":
    main()
