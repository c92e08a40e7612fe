from datetime import timedelta

import pytest

from tests.support.match import DAY, rigged


@pytest.fixture
def match(clock, ann, bo):
    match = rigged(ann, bo, visibility="private", clock={"on_timeout": "forfeit"})
    match.play("1x2")
    return match


def test_the_host_extends_a_deadline_up_to_a_limit(clock, match, ann, bo):
    path = f"{match.path}/extend"
    ann.post(path, {"seconds": DAY, "turn": 1})
    assert match.deadline == clock.now + timedelta(days=2)
    assert ann.send("POST", path, {"seconds": 1, "turn": 0}).refusal == (409, "stale_turn")
    assert ann.send("POST", path, {"seconds": 29 * DAY + 1}).refusal == (400, "invalid")
    clock.run(2 * DAY - 1)
    assert match.view()["status"] == "active"
    assert bo.all(f"{match.path}/clock")[0]["extra_seconds"] == DAY


@pytest.mark.parametrize(("route", "body"), [("extend", {"seconds": 60}), ("substitute", {"seat": 1})])
def test_only_the_host_of_a_slow_private_game_can(match, ann, bo, route, body):
    assert bo.send("POST", f"{match.path}/{route}", body).refusal == (403, "forbidden")
    for other in (rigged(ann, bo), rigged(ann, bo, visibility="private", clock={"turn_seconds": 60})):
        assert ann.send("POST", f"{other.path}/{route}", body).refusal == (409, "not_offered")


def test_a_player_who_is_there_keeps_their_seat(match, ann):
    assert ann.send("POST", f"{match.path}/substitute", {"seat": 1}).refusal == (409, "player_present")
    for seat in (0, 2):
        assert ann.send("POST", f"{match.path}/substitute", {"seat": seat}).refusal == (400, "invalid")


def test_a_substitute_plays_until_the_player_returns(clock, match, ann, bo):
    clock.run(DAY / 2)
    assert ann.post(f"{match.path}/substitute", {"seat": 1})["players"][1]["substituted"]
    clock.run(DAY)
    assert (match.to_move, match.events("player_timed_out")) == (0, [])
    assert bo.all(f"{match.path}/clock")[-1]["outcome"] == "substituted"
    assert not bo.ok("DELETE", f"{match.path}/substitute")["players"][1]["substituted"]
    span = match.view(ann)["you"]["legal"]["bids"][0]
    match.play(f"{span['min']}x{span['face']}")
    clock.run(60)
    assert match.to_move == 1


def test_a_player_who_returns_in_their_own_turn_gets_all_of_it(clock, match, ann, bo):
    clock.run(DAY - 1)
    ann.post(f"{match.path}/substitute", {"seat": 1})
    bo.ok("DELETE", f"{match.path}/substitute")
    clock.run(DAY - 1)
    assert (match.to_move, match.view()["turn"]) == (1, 1)
