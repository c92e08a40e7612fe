"""Matches, and the command that plays them."""

import argparse

import pytest

from games.bots.match import confidence_interval, play_match
from games.engine.rules import PRESETS, Rules
from perudo_api.cli import arena


def run(line):
    parser = argparse.ArgumentParser()
    arena.configure_arena(parser)
    return arena.run_arena(parser.parse_args(line.split()))


def winners(lineup, rules, games, seed):
    return [result.winner for result in play_match(lineup, rules, games, seed)]


def test_a_seed_fixes_a_match():
    first, again, other = (winners(["hard", "normal", "easy"], Rules(dice=2), 20, seed) for seed in (5, 5, 6))
    assert first == again != other


@pytest.mark.parametrize(("better", "worse", "games"), [("hard", "normal", 20), ("normal", "easy", 200)])
def test_each_level_beats_the_one_below(better, worse, games):
    wins = winners([better, worse], PRESETS["standard"], games, 3).count(better)
    assert confidence_interval(wins, games)[0] > 0.5


@pytest.mark.parametrize(
    ("wins", "games", "interval"), [(50, 100, (0.4038, 0.5962)), (0, 10, (0, 0.2775)), (10, 10, (0.7225, 1))]
)
def test_the_interval_is_wilsons(wins, games, interval):
    assert confidence_interval(wins, games) == pytest.approx(interval, abs=1e-4)


def test_the_report_has_a_row_for_each_level(capsys):
    assert run("normal EASY easy --games 30 --seed 9 --preset boxed --rule dice=2 --rule jonti_by=off") == 0
    title, _, *rows = capsys.readouterr().out.splitlines()
    assert title == "30 games, seed 9, rules: boxed dice=2 jonti_by=off"
    assert [row.split()[:2] for row in rows] == [["normal", "1"], ["easy", "2"]]
    assert sum(int(row.split()[2]) for row in rows) == 30


def test_the_endgame_report_brackets_the_published_value(capsys):
    assert run("--endgame --preset plain") == 0
    name, low, _, high, exploitability = capsys.readouterr().out.splitlines()[2].split()
    assert name == "ordinary"
    assert float(low) <= round(-1 / 9, 5) <= float(high)
    assert float(exploitability) < 0.005


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("hard", "2 to 12"),
        ("easy " * 13, "2 to 12"),
        ("hard expert", "easy, normal, hard"),
        ("--games 0", "1 to 1000000"),
        ("--games many", "--games"),
        ("--games " + "9" * 5000, "--games"),
        ("--seed -1", "--seed"),
        ("--preset house", "standard, boxed, plain"),
        ("--rule dice", "OPTION=VALUE"),
        ("--rule dice=6", "1 to 5"),
        ("--rule aces_wild=maybe", "true or false"),
        ("--rule jokers=true", "no such option"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_argument_gets_one_line(line, names, capsys):
    assert run(line) == 2
    printed = capsys.readouterr()
    assert printed.out == ""
    assert printed.err.count("\n") == 1
    assert names in printed.err
