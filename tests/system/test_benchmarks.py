"""That the benchmark runs, and can fail. No test judges a speed."""

import subprocess
import sys
from types import SimpleNamespace
from uuid import uuid4
from xml.etree import ElementTree

import pytest
from django.db import connection

from scripts.benchmarks.playing import Match, check_stored
from scripts.benchmarks.report import Figure, Unsound, percentile, table
from tests.support.match import rigged
from tests.support.paths import ROOT


def test_a_case_runs_on_a_real_server(tmp_path):
    command = [sys.executable, "-m", "scripts.benchmarks", "--quick", "--plot", tmp_path / "plot.svg", "Queued"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, timeout=300)
    assert done.returncode == 0, done.stderr
    assert "| A queued move" in done.stdout
    assert "≤ 50 ms" in "".join(ElementTree.parse(tmp_path / "plot.svg").getroot().itertext())


def test_a_move_that_was_acknowledged_and_is_not_stored_voids_the_figures(ann, bo):
    def sql(statement, *values):
        with connection.cursor() as cursor:
            cursor.execute(statement, values)
            return cursor.fetchall()

    match = Match("", [], 0, acknowledged=[rigged(ann, bo).send(ann, "3x4").json["move"]["id"]])
    check_stored(SimpleNamespace(sql=sql), [match])
    match.acknowledged.append(str(uuid4()))
    with pytest.raises(Unsound, match="2 moves were acknowledged, and 1 are stored"):
        check_stored(SimpleNamespace(sql=sql), [match])


@pytest.mark.parametrize(
    ("value", "target", "verdict"),
    [(2, {"most": 2}, "met"), (2.01, {"most": 2}, "missed"), (2, {"least": 2}, "met"), (1.99, {"least": 2}, "missed")],
)
def test_a_verdict(value, target, verdict):
    assert verdict in table([Figure("case", "", value, **target)])


def test_percentiles():
    assert [percentile(range(200, 0, -1), part) for part in (50, 99, 100)] == [100, 198, 200]
