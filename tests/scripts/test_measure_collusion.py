import sys

import pytest

from games.engine.moves import DUDO
from games.engine.rules import PRESETS, Rules
from scripts import measure_collusion
from scripts.collusion_simulation import Bot, play_game, play_series


def table(peeks, spares=False):
    return Bot("a", "normal", "b", peeks, spares), Bot("b", "normal", "a", peeks, spares), Bot("c", "normal")


@pytest.mark.parametrize(("peeks", "suspects"), [(1.0, {"ab", "ba"}), (0.0, set())])
def test_only_those_who_share_hands_are_flagged(peeks, suspects):
    series = play_series(table(peeks), Rules(), 50, "test")
    assert {a.name + b.name for found in series for (a, b), finding in found.items() if finding.flagged} == suspects


@pytest.mark.parametrize("preset", PRESETS)
def test_a_seed_fixes_a_game(preset):
    first, again, other = (list(play_game(table(0.5, spares=True), PRESETS[preset], seed)) for seed in "112")
    assert first == again != other


def test_sparing_partners_doubt_each_other_less():
    def doubts(spares):
        rounds = (called for seed in range(5) for called in play_game(table(0.0, spares), Rules(), str(seed)))
        return sum(
            call == DUDO and not position.heads_up and {caller, position.bids[-1].seat} == {0, 1}
            for position, _, caller, call in rounds
        )

    assert doubts(True) < doubts(False) / 2


def test_the_script_reports_every_pair_at_its_tables(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["measure", "--games", "1", "--tables", "2", "--hard-tables", "1"])
    measure_collusion.main()
    rows = [line.split(" | ") for line in capsys.readouterr().out.splitlines()[4:]]
    # Played twice: two honest tables without `hard` (3 and 6 pairs), and for each of the four ways of colluding, a
    # table with one victim and a table with two. Played once: hard-normal-easy, hard-normal-normal and
    # hard-hard-normal-easy.
    assert {row[0].removeprefix("| "): int(row[1]) for row in rows} == {
        "sharing in 100% of rounds": 2 * 2,
        "sharing in 100% of rounds, sparing each other": 2 * 2,
        "sharing in 50% of rounds": 2 * 2,
        "sharing in 25% of rounds": 2 * 2,
        "honest: a colluder and a victim": 2 * 4 * (2 + 4),
        "honest: no `hard`": 2 * (3 + 6 + 4) + 1 + 1 + 1,
        "honest: `hard` and `normal`": 1 + 2 + 2,
        "honest: `hard` and `hard` or `easy`": 1 + 0 + 3,
    }
