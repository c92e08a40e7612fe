"""A move's cost does not grow with its game. Each count includes the token's look-up, BEGIN and COMMIT."""

import pytest

from games.services.sweep import tend
from tests.support.client import new_player
from tests.support.match import Match, rigged


@pytest.fixture(params=["young", "old"])
def match(request, clock):
    players = [new_player(f"p{seat}") for seat in range(3 if request.param == "young" else 12)]
    match = rigged(*players, clock={"turn_seconds": 60, "nudges": [], "on_timeout": "lose_die"})
    if request.param == "old":
        for _ in range(4):
            match.play("1x2 2x2 3x2 55x6 dudo")
        match.play("1x2 1x3 1x4 1x5 1x6 2x2 2x3 2x4")
    match.play("2x5")
    return match


@pytest.mark.parametrize(("move", "queries"), [("3x5", 12), ("dudo", 15), ("calza", 15), ("resign", 15)])
def test_a_move_at_once(match, django_assert_num_queries, move, queries):
    mover, turn = match.mover, match.view()["turn"]
    with django_assert_num_queries(queries):
        assert match.send(mover, move, turn=turn).status == 201


def test_a_queued_move(match, django_assert_num_queries):
    mover, turn = match.mover, match.view()["turn"]
    with django_assert_num_queries(10):
        match.send(mover, "3x5", turn=turn, queued=True)
    with django_assert_num_queries(19):
        tend(match.id)
    assert match.view()["turn"] == turn + 1


def test_a_timeout(match, clock, django_assert_num_queries):
    clock.skip(60)
    with django_assert_num_queries(21):
        tend(match.id)
    assert match.events("player_timed_out")


@pytest.mark.parametrize("games", [1, 6])
def test_a_list_of_games(ann, bo, django_assert_num_queries, games):
    for _ in range(games):
        Match(ann, bo).play("1x2")
    with django_assert_num_queries(6):
        assert len(ann.get("/games?mine=true")["results"]) == games
