"""The one-die endgame: its solver, its best response, and the tables that ship."""

from collections import Counter
from itertools import product
from random import Random
from zipfile import ZipFile

import pytest

from games.bots.endgame import tables
from games.bots.endgame.best_response import bounds
from games.bots.endgame.solver import TWO_AGAINST_ONE, solve
from games.bots.endgame.tree import Showdown, build, label
from games.bots.endgame.variants import all_variants, openings, variant_of
from games.bots.levels import choose
from games.engine.dice import FACES
from games.engine.game import play
from games.engine.legal import legal
from games.engine.moves import DUDO, MoveType, bid
from games.engine.rules import CHOICES, OPTIONS, PRESETS, Rules
from games.engine.view import SeatView

VARIANTS = all_variants()
PLAIN_ROUND = openings(PRESETS["plain"])[0]
PLAIN = variant_of(PLAIN_ROUND)


@pytest.fixture(scope="module")
def plain_solution():
    return solve(PLAIN)


def test_the_solver_finds_the_published_value_of_the_plain_game(plain_solution):
    found = bounds(build(PLAIN), plain_solution.strategy, 0)
    assert found.low - 1e-9 <= -1 / 9 <= found.high + 1e-9
    assert found.exploitability < 0.005


def test_the_shipped_table_is_what_the_solver_makes(plain_solution, tmp_path):
    tables.write({PLAIN: plain_solution}, tmp_path / "tables.zip")
    assert tables.read(PLAIN, tmp_path / "tables.zip") == tables.read(PLAIN)


def test_the_best_response_punishes_a_poor_strategy():
    # It opens 1×6 whatever it holds, and doubts everything. An opener beats that by bidding their own die. A responder
    # without a six doubts and wins 5 times in 6; one with a six must bid a pair, and wins 1 time in 6.
    found = bounds(build(PLAIN), {"": {"16": [1.0] * 6}}, 0)
    assert found.high == pytest.approx(1)
    assert found.low == pytest.approx(1 - 2 * 26 / 36)


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.name)
def test_every_shipped_table_is_an_equilibrium(variant):
    found, solution = tables.measure(variant), tables.read(variant)
    assert -1e-9 <= found.exploitability < 0.005
    assert solution.calza_worth == pytest.approx(found.value if variant.replay else TWO_AGAINST_ONE, abs=0.005)
    totals = {
        round(sum(by_move), 6) for mix in solution.strategy.values() for by_move in zip(*mix.values(), strict=True)
    }
    assert totals <= {0, 1}


def test_the_tables_are_small_and_none_is_left_over():
    with ZipFile(tables.PATH) as archive:
        assert archive.namelist() == [f"{variant.name}.json" for variant in VARIANTS]
    assert tables.PATH.stat().st_size < 250_000


@pytest.mark.parametrize("seed", range(60))
def test_a_variant_has_the_moves_of_the_real_round(seed):
    rng = Random(seed)
    options = {option: rng.choice(CHOICES.get(option, (False, True))) for option in OPTIONS}
    for round_ in openings(Rules(**options | {"dice": rng.randint(1, 5)})):
        variant = variant_of(round_)
        position = build(variant)
        while not isinstance(position, Showdown):
            moves = legal(round_, round_.to_move).moves()
            assert variant_of(round_) == variant
            assert list(position.moves) == [label(move) for move in moves]
            move = rng.choice([move for move in moves if move.type == MoveType.BID][:8] or moves)
            position, round_ = position.moves[label(move)], play(round_, ((1,), (1,)), round_.to_move, move)


def test_hard_draws_its_moves_from_the_table():
    due = openings(Rules())[1]
    table = tables.read(variant_of(due)).strategy
    rng = Random(0)
    opening = choose("hard", SeatView(due, 0, (5,)), rng)
    for history, view in [("", SeatView(due, 0, (3,))), (label(opening), SeatView(play(due, (), 0, opening), 1, (3,)))]:
        drawn = Counter(label(choose("hard", view, rng)) for _ in range(1000))
        assert drawn.keys() <= table[history].keys()
        for name, chances in table[history].items():
            assert drawn[name] / 1000 == pytest.approx(chances[2], abs=0.05)


def test_hard_never_doubts_its_own_die():
    rng = Random(0)
    for variant, face in product(VARIANTS, FACES[1:]):
        view = SeatView(play(variant.opening(), (), 0, bid(1, face)), 1, (face,))
        assert DUDO not in {choose("hard", view, rng) for _ in range(5)}


def test_hard_plays_on_after_a_bid_that_its_table_never_makes():
    round_ = play(play(PLAIN_ROUND, (), 0, bid(2, 2)), (), 1, bid(2, 3))
    view = SeatView(round_, 0, (6,))
    assert tables.equilibrium_move(view, Random(0)) is None
    assert choose("hard", view, Random(0)) == DUDO
