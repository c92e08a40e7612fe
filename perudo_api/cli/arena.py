"""Play seeded matches between bot levels."""

import argparse
import sys

MAX_GAMES = 1_000_000
MAX_SEED = 2**32 - 1


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "levels", nargs="*", metavar="LEVEL", help="easy, normal or hard, for each of 2 to 12 seats (hard normal)"
    )
    parser.add_argument("--games", default="2000", help=f"how many games, 1 to {MAX_GAMES} (2000)")
    parser.add_argument("--seed", default="1", help=f"fixes all dice and choices, 0 to {MAX_SEED} (1)")
    parser.add_argument("--preset", default="standard", help="standard, boxed or plain (standard)")
    parser.add_argument(
        "--rule", action="append", default=[], metavar="OPTION=VALUE", help="override an option, as in calza_by=off"
    )


def run(args: argparse.Namespace) -> int:
    from collections import Counter

    from tqdm import tqdm

    from games.bots.match import confidence_interval, play_match
    from games.engine.errors import Malformed
    from games.engine.rules import read_rules
    from games.engine.values import read_integer

    try:
        lineup = _read_lineup(args.levels or ["hard", "normal"])
        games = read_integer("--games", _read_value(args.games), 1, MAX_GAMES)
        seed = read_integer("--seed", _read_value(args.seed), 0, MAX_SEED)
        rules = read_rules({"preset": args.preset, **dict(map(_read_override, args.rule))})
    except Malformed as error:
        print(f"perudo arena: {error.detail}", file=sys.stderr)
        return 2

    wins: Counter[str] = Counter()
    slowest = dict.fromkeys(lineup, 0.0)
    for result in tqdm(play_match(lineup, rules, games, seed), total=games, unit="game", leave=False, disable=None):
        wins[result.winner] += 1
        slowest = {level: max(seconds, result.slowest[level]) for level, seconds in slowest.items()}

    print(f"{games} games, seed {seed}, rules: {' '.join([args.preset, *args.rule])}")
    print(f"{'level':<7}{'seats':>6}{'wins':>9}{'share':>8}{'95% interval':>18}{'slowest move':>14}")
    for level, seconds in slowest.items():
        low, high = confidence_interval(wins[level], games)
        print(
            f"{level:<7}{lineup.count(level):>6}{wins[level]:>9}{wins[level] / games:>8.1%}"
            f"{f'{low:.1%} to {high:.1%}':>18}{seconds * 1000:>11.1f} ms"
        )
    return 0


def _read_lineup(names: list[str]) -> list[str]:
    from games.bots.levels import LEVELS
    from games.engine.errors import Malformed
    from games.engine.rules import MAX_PLAYERS, MIN_PLAYERS
    from games.engine.values import read_choice

    if not MIN_PLAYERS <= len(names) <= MAX_PLAYERS:
        raise Malformed("LEVEL", f"Give one for each seat, {MIN_PLAYERS} to {MAX_PLAYERS} in all.")
    return [read_choice("LEVEL", name, LEVELS) for name in names]


def _read_override(text: str) -> tuple[str, object]:
    from games.engine.errors import Malformed

    option, equals, value = text.partition("=")
    if not (option.isprintable() and option and equals):
        raise Malformed("--rule", "Give OPTION=VALUE, as in calza_by=off.")
    return option, _read_value(value)


def _read_value(text: str) -> object:
    """Read a number or a boolean. Anything else stays text, for the engine's readers to accept or refuse."""
    if text.isdecimal() and len(text) <= len(str(MAX_SEED)):
        return int(text)
    return {"true": True, "false": False}.get(text.casefold(), text)
