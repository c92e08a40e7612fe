"""Play seeded matches between bot levels."""

import argparse
import sys
from collections import Counter

from games.engine.errors import Malformed
from games.engine.rules import MAX_PLAYERS, MIN_PLAYERS, Rules, read_rules
from games.engine.values import read_choice, read_integer

MAX_GAMES = 1_000_000
MAX_SEED = 2**32 - 1


def configure_arena(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "levels", nargs="*", metavar="LEVEL", help="easy, normal or hard, for each of 2 to 12 seats (hard normal)"
    )
    parser.add_argument("--games", default="2000", help=f"how many games, 1 to {MAX_GAMES} (2000)")
    parser.add_argument("--seed", default="1", help=f"fixes all dice and choices, 0 to {MAX_SEED} (1)")
    parser.add_argument("--preset", default="standard", help="standard, boxed or plain (standard)")
    parser.add_argument(
        "--rule", action="append", default=[], metavar="OPTION=VALUE", help="override an option, as in calza_by=off"
    )
    parser.add_argument(
        "--endgame", action="store_true", help="play no games, but measure the tables that hard plays with one die each"
    )


def run_arena(args: argparse.Namespace) -> int:
    try:
        lineup = _read_lineup(args.levels or ["hard", "normal"])
        games = read_integer("--games", _read_value(args.games), 1, MAX_GAMES)
        seed = read_integer("--seed", _read_value(args.seed), 0, MAX_SEED)
        rules = read_rules({"preset": args.preset, **dict(map(_read_override, args.rule))})
    except Malformed as error:
        print(f"perudo arena: {error.detail}", file=sys.stderr)
        return 2

    named = " ".join([args.preset, *args.rule])
    if args.endgame:
        print(f"One die each, at ±1 a game, rules: {named}")
        _report_endgame(rules)
    else:
        print(f"{games} games, seed {seed}, rules: {named}", flush=True)
        _report_match(lineup, rules, games, seed)
    return 0


def _report_endgame(rules: Rules) -> None:
    from games.bots.endgame.tables import measure
    from games.bots.endgame.variants import all_variants, openings, variant_of

    measured = {variant: measure(variant) for variant in all_variants()}
    print(f"{'round':<14}{'value to the opener':>22}{'exploitability':>16}")
    for round_ in openings(rules):
        found = measured[variant_of(round_)]
        name = "palifico due" if round_.palifico_due else "ordinary"
        print(f"{name:<14}{f'{found.low:+.5f} to {found.high:+.5f}':>22}{found.exploitability:>16.5f}")
    for calza, name in ((False, "without calza"), (True, "with calza, at its assumed worth")):
        gaps = [found.exploitability for variant, found in measured.items() if variant.calza == calza]
        print(f"Worst exploitability of all {len(gaps)} tables {name}: {max(gaps):.5f}")


def _report_match(lineup: list[str], rules: Rules, games: int, seed: int) -> None:
    from tqdm import tqdm

    from games.bots.match import confidence_interval, play_match

    wins: Counter[str] = Counter()
    slowest = dict.fromkeys(lineup, 0.0)
    for result in tqdm(play_match(lineup, rules, games, seed), total=games, unit="game", leave=False, disable=None):
        wins[result.winner] += 1
        slowest = {level: max(seconds, result.slowest[level]) for level, seconds in slowest.items()}

    print(f"{'level':<7}{'seats':>6}{'wins':>9}{'share':>8}{'95% interval':>18}{'slowest move':>14}")
    for level, seconds in slowest.items():
        low, high = confidence_interval(wins[level], games)
        print(
            f"{level:<7}{lineup.count(level):>6}{wins[level]:>9}{wins[level] / games:>8.1%}"
            f"{f'{low:.1%} to {high:.1%}':>18}{seconds * 1000:>11.1f} ms"
        )


def _read_lineup(names: list[str]) -> list[str]:
    from games.bots.levels import LEVELS

    if not MIN_PLAYERS <= len(names) <= MAX_PLAYERS:
        raise Malformed("LEVEL", f"Give one for each seat, {MIN_PLAYERS} to {MAX_PLAYERS} in all.")
    return [read_choice("LEVEL", name, LEVELS) for name in names]


def _read_override(text: str) -> tuple[str, object]:
    option, equals, value = text.partition("=")
    if not (option.isprintable() and option and equals):
        raise Malformed("--rule", "Give OPTION=VALUE, as in calza_by=off.")
    return option, _read_value(value)


def _read_value(text: str) -> object:
    """Read a number or a boolean. Anything else stays text, for the engine's readers to accept or refuse."""
    if text.isdecimal() and len(text) <= len(str(MAX_SEED)):
        return int(text)
    return {"true": True, "false": False}.get(text.casefold(), text)
