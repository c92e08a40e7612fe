"""The benchmark's checks and arithmetic."""

from types import SimpleNamespace
from uuid import uuid4

import pytest
from django.db import connection

from scripts.benchmarks.playing import Match, check_stored
from scripts.benchmarks.report import Figure, InvalidRun, percentile, table
from tests.support.match import rigged


def test_a_move_that_was_acknowledged_and_is_not_stored_voids_the_figures(ann, bo):
    def sql(statement, *values):
        with connection.cursor() as cursor:
            cursor.execute(statement, values)
            return cursor.fetchall()

    match = Match("", [], 0, acknowledged=[rigged(ann, bo).send(ann, "3x4").json["move"]["id"]])
    check_stored(SimpleNamespace(sql=sql), [match])
    match.acknowledged.append(str(uuid4()))
    with pytest.raises(InvalidRun, match="2 moves were acknowledged, and 1 are stored"):
        check_stored(SimpleNamespace(sql=sql), [match])


@pytest.mark.parametrize(
    ("value", "target", "verdict"),
    [(2, {"most": 2}, "met"), (2.01, {"most": 2}, "missed"), (2, {"least": 2}, "met"), (1.99, {"least": 2}, "missed")],
)
def test_a_target_is_met_at_its_value_and_missed_past_it(value, target, verdict):
    assert verdict in table([Figure("case", "", value, **target)])


def test_percentiles_use_the_nearest_rank():
    assert [percentile(range(200, 0, -1), part) for part in (50, 99, 100)] == [100, 198, 200]
