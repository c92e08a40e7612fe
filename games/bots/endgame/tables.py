"""The solved one-die games that ship with the package: a zip file with one JSON member for each variant."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from functools import cache
from pathlib import Path
from random import Random
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from games.bots.endgame.best_response import ALWAYS_DOUBT, Bounds, bounds
from games.bots.endgame.solver import Solution
from games.bots.endgame.tree import build, extend, label
from games.bots.endgame.variants import Variant, variant_of
from games.engine.moves import Move, bid
from games.engine.view import SeatView

PATH = Path(__file__).with_name("tables.zip")


def write(solutions: Mapping[Variant, Solution], path: Path) -> None:
    with ZipFile(path, "w") as archive:
        for variant, solution in solutions.items():
            # A bare ZipInfo has a fixed date, so the same tables make the same file.
            member = ZipInfo(f"{variant.name}.json")
            archive.writestr(member, json.dumps(asdict(solution), separators=(",", ":")), ZIP_DEFLATED, 9)


@cache
def read(variant: Variant, path: Path = PATH) -> Solution:
    with ZipFile(path) as archive:
        return Solution(**json.loads(archive.read(f"{variant.name}.json")))


def measure(variant: Variant) -> Bounds:
    """Play the exact best response against a shipped table."""
    solution = read(variant)
    return bounds(build(variant), solution.strategy, solution.calza_worth)


def equilibrium_move(view: SeatView, rng: Random) -> Move | None:
    """Draw a move with two dice in play. Return None if this seat has made a bid that its table never makes."""
    round_, die = view.round, view.hand[0] - 1
    strategy = read(variant_of(round_)).strategy
    declared = round_.palifico and round_.rules.palifico == "declared"
    history = ""
    for made in round_.bids:
        name = label(bid(made.quantity, made.face, palifico=declared and not history))
        mix = strategy.get(history, ALWAYS_DOUBT)
        if made.seat == view.seat and not (name in mix and mix[name][die]):
            return None
        history = extend(history, name)
    mix = strategy.get(history, ALWAYS_DOUBT)
    [name] = rng.choices(list(mix), [chances[die] for chances in mix.values()])
    return next(move for move in view.legal.moves() if label(move) == name)
