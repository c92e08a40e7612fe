from random import Random

import pytest

from games.engine.replay import replay
from tests.support.match import Match, rigged


@pytest.mark.parametrize("preset", ["standard", "boxed", "plain"])
def test_the_record_of_a_whole_game_replays_with_every_die_checked(ann, bo, cy, anyone, preset):
    match = Match(ann, bo, cy, rules={"preset": preset, "dice": 2})
    game = match.finish(Random(preset))
    record = anyone.get(f"{match.path}/record")
    result = replay(record).as_json()
    assert record["fairness"]["secret"]
    assert (result["error"], result["winner"]) == (None, game["winner"])
    assert [ended["dice"] for ended in result["rounds"]] == [event["dice"] for event in match.events("round_ended")]
    assert sorted(player["place"] for player in game["players"]) == [1, 2, 3]
    assert len(anyone.all(f"{match.path}/review?limit=2")) == len(record["rounds"])


def test_a_record_holds_the_servers_own_acts(clock, ann, bo, cy):
    match = rigged(ann, bo, cy, clock={"turn_seconds": 60, "on_timeout": "lose_die", "max_timeouts": 2})
    while match.view()["status"] == "active":
        clock.run(60)
    record = ann.get(f"{match.path}/record")
    assert [played["moves"][-1]["type"] for played in record["rounds"]] == ["timeout_die"] * 3 + ["forfeit"] * 2
    assert (replay(record).fault, replay(record).winner) == (None, 2)


def test_a_game_that_has_not_started_has_no_record(ann):
    assert ann.send("GET", f"{Match(ann, seats=2).path}/record").refusal == (409, "game_not_active")


def test_a_review_comes_only_after_its_round(ann, bo):
    match = rigged(ann, bo, hands="22456 33345")
    match.play("3x3")
    assert ann.all(f"{match.path}/review") == []
    match.play("dudo 1x2")
    assert ann.all(f"{match.path}/review?round=2") == []
    [reviewed] = ann.all(f"{match.path}/review")
    bid, call = reviewed["moves"]
    # She has no three and no ace, so three of his five dice must be one: 51 of the 243 ways.
    assert (bid["seat"], bid["chance"], bid["blunder"]) == (0, round(51 / 243, 4), False)
    assert (call["type"], call["chance"], call["blunder"], call["better"]["type"]) == ("dudo", 0, True, "bid")
