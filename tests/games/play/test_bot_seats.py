import pytest

from games.engine.moves import CALZA
from games.engine.replay import replay
from games.models import Role
from games.play import bot_moves
from tests.support.match import DAY, Match, rigged


@pytest.mark.parametrize("preset", ["standard", "boxed", "plain"])
def test_a_person_plays_a_whole_game_against_every_level(clock, ann, preset, caplog):
    match = Match(ann, bots=["easy", "normal", "hard"], rules={"preset": preset, "dice": 2})
    while (game := match.view())["status"] == "active":
        if game["round"]["to_move"] == 0:
            match.play("dudo" if game["round"]["bids"] else "1x2")
        clock.run(3)
    assert replay(ann.get(f"{match.path}/record")).as_json()["winner"] == game["winner"]
    assert caplog.text == ""


def test_a_bot_waits_only_where_a_person_could_call_out_of_turn(clock, ann, bo, monkeypatch):
    monkeypatch.setattr(bot_moves.levels, "interject", lambda *arguments: None)
    alone, watched = rigged(ann, bots=["normal"]), rigged(ann, bo, bots=["normal"])
    for match in (alone, watched):
        match.play("1x2", ann)
    clock.run(2.9)
    assert (alone.view()["turn"], watched.view()["turn"]) == (2, 1)
    clock.run(0.1)
    assert watched.view()["turn"] == 2


def test_a_bot_is_asked_once_for_a_call_out_of_turn_and_sees_its_own_hand_alone(clock, ann, bo, monkeypatch):
    views = []

    def interject(level, view, rng):
        views.append(view)
        return CALZA if view.round.standing.quantity == 9 else None

    monkeypatch.setattr(bot_moves.levels, "interject", interject)
    monkeypatch.setattr(bot_moves.levels, "choose", lambda level, view, rng: view.legal.moves()[0])
    match = rigged(ann, bo, bots=["hard"], hands="11111 23456 66666")
    match.play("1x2", ann)
    clock.run(3)
    match.play("5x2", bo)
    clock.run(3)
    clock.run(3)
    assert [(view.seat, view.hand) for view in views] == [(1, (2, 3, 4, 5, 6))]
    match.play("6x2", ann)
    clock.run(3)
    match.play("9x6", bo)
    clock.run(3)
    assert match.view()["last_round"]["caller"] == 1


def test_a_bot_is_never_nudged_or_timed_out(clock, ann):
    match = rigged(ann, bots=["easy"], clock={"turn_seconds": 5, "on_timeout": "forfeit"})
    match.play("1x2")
    clock.outage(3 * DAY, Role.WORKER)
    assert (match.to_move, match.events("player_nudged", "player_timed_out")) == (0, [])


def test_when_no_person_is_left_the_game_ends_at_once(ann):
    match = rigged(ann, bots=["easy", "normal", "hard"], hands="11111 22 3333 444")
    game = match.play("resign", ann)
    assert (game["status"], [player["place"] for player in game["players"]]) == ("finished", [4, 3, 1, 2])
