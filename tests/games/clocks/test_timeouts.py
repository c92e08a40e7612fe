from datetime import timedelta

from games.clocks import sweep
from games.models import Game
from games.play import bot_moves
from tests.support.match import DAY, Match, rigged


def timed(*players, **clock):
    return rigged(*players, clock={"turn_seconds": 100} | clock)


def told(match):
    return [(event["type"], event["seat"]) for event in match.events("player_nudged", "player_timed_out")]


def test_an_idle_player_is_nudged_at_each_part_and_timed_out_at_the_deadline(clock, ann, bo):
    match = timed(ann, bo)
    assert match.deadline == clock.now + timedelta(seconds=100)
    counts = []
    for seconds in (49, 1, 39, 1, 9, 1):
        clock.run(seconds)
        counts.append(len(told(match)))
    assert counts == [0, 1, 1, 2, 2, 3]
    assert told(match) == [("player_nudged", 0), ("player_nudged", 0), ("player_timed_out", 0)]


def test_missed_nudges_come_as_one(clock, ann, bo):
    match = timed(ann, bo, nudges=[0.1, 0.2, 0.3, 0.9])
    clock.run(50)
    clock.run(1)
    assert told(match) == [("player_nudged", 0)]


def test_the_stand_in_makes_one_move_that_is_not_the_players_own(clock, ann, bo):
    match = timed(ann, bo)
    clock.run(100)
    game = match.view()
    [bid] = game["round"]["bids"]
    assert (bid["stand_in"], game["players"][0]["timeouts"], game["round"]["to_move"]) == (True, 1, 1)
    assert match.send(ann, f"{bid['quantity']}x{bid['face']}", turn=0).refusal == (409, "stale_turn")


def test_lose_die_voids_the_round(clock, ann, bo):
    match = timed(ann, bo, on_timeout="lose_die")
    clock.run(100)
    game = match.view()
    assert (game["last_round"]["void_reason"], game["last_round"]["dice"], game["round"]["to_move"]) == (
        "timeout",
        [4, 5],
        1,
    )


def test_forfeit_puts_the_player_out(clock, ann, bo):
    match = timed(ann, bo, on_timeout="forfeit")
    clock.run(100)
    assert (match.view()["winner"], match.view()["players"][0]["out"]) == (1, "forfeit")


def test_only_timeouts_in_a_row_add_up_to_a_forfeit(clock, ann, bo):
    match = timed(ann, bo, on_timeout="lose_die", max_timeouts=2)
    clock.run(100)
    match.play("1x2 2x2 3x2")
    clock.run(100)
    match.play("1x2")
    clock.run(100)
    assert [event["action"] for event in match.events("player_timed_out")] == ["lose_die", "lose_die", "forfeit"]


def test_a_late_move_counts_if_it_beats_the_timeout(clock, ann, bo):
    match = timed(ann, bo, on_timeout="forfeit")
    clock.skip(101)
    match.play("1x2")
    clock.run()
    assert told(match) == []


def test_a_game_with_thirty_day_turns_is_left_alone(clock, ann, bo):
    match = timed(ann, bo, turn_seconds=30 * DAY, nudges=[])
    before = match.view()
    clock.run(30 * DAY - 1)
    assert match.view() == before


def test_a_game_that_everyone_abandons_ends(clock, ann, bo, cy):
    match = timed(ann, bo, cy)
    for _ in range(9):
        clock.run(100)
    assert match.view()["status"] == "finished"


def test_a_broken_game_holds_up_no_other_and_is_tried_again(clock, ann, bo, caplog):
    broken = timed(ann, bo, on_timeout="forfeit")
    clock.run(1)
    sound = timed(ann, bo, on_timeout="forfeit")
    rules = Game.objects.get(pk=broken.id).rule_options
    Game.objects.filter(pk=broken.id).update(rule_options={"nonsense": 1})
    clock.run(100)
    assert sound.view()["status"] == "finished"
    assert f"Game {broken.id} cannot go on" in caplog.text
    Game.objects.filter(pk=broken.id).update(rule_options=rules)
    clock.run(60)
    assert broken.view()["status"] == "finished"


def test_a_strategy_that_fails_stalls_nothing(clock, ann, monkeypatch, caplog):
    monkeypatch.setattr(bot_moves.levels, "choose", lambda *arguments: 1 / 0)
    match = Match(ann, bots=["normal"])
    if match.to_move == 0:
        match.play("1x2")
    turn = match.view()["turn"]
    clock.run()
    assert match.view()["turn"] > turn
    assert "ZeroDivisionError" in caplog.text


def test_a_game_that_stays_due_holds_up_no_other(clock, ann, bo, monkeypatch):
    stuck, other = (rigged(ann, bo, clock={"turn_seconds": s, "on_timeout": "forfeit"}) for s in (5, 6))
    work = sweep._do_what_is_due
    monkeypatch.setattr(sweep, "_do_what_is_due", lambda table: str(table.game.pk) == stuck.id or work(table))
    clock.skip(6)
    sweep.sweep()
    assert (stuck.view()["status"], other.view()["status"]) == ("active", "finished")
