"""A game that the server creates with no host."""

from random import Random

from games.engine.pace import Pace
from games.engine.rules import Rules
from games.lobby.seats import create_game, creator_of
from games.models import Game
from tests.support.match import Match


def hostless(*players, seats):
    options = {"name": "Round 1", "visibility": "public", "rated": True, "rules": Rules(dice=1), "pace": Pace()}
    match = Match.__new__(Match)
    match.id = create_game(host=None, others=[player.user for player in players], seats=seats, **options).game.pk
    match.players, match.path = players, f"/games/{match.id}"
    return match


def test_it_is_played_to_the_end_and_rated(clock, ann, bo, anyone):
    match = hostless(ann, bo, seats=2)
    assert (match.view()["status"], match.view()["host"]) == ("active", None)
    assert ann.send("POST", f"{match.path}/extend", {"seconds": 60}).refusal == (403, "forbidden")
    assert match.finish(Random(1))["status"] == "finished"
    clock.run()
    assert [row["rated_games"] for row in anyone.all("/leaderboard")] == [1, 1]
    rematch = ann.post(f"{match.path}/rematch")
    assert (rematch["host"], rematch["name"]) == (0, "")


def test_nobody_becomes_its_host_and_it_outlives_their_leaving(ann, bo, anyone):
    match = hostless(seats=3)
    assert [game["id"] for game in anyone.all("/lobby")] == [str(match.id)]
    for player in (ann, bo):
        assert player.post(f"{match.path}/join")["host"] is None
    assert ann.send("POST", f"{match.path}/cancel").refusal == (403, "forbidden")
    for player in (ann, bo):
        left = player.post(f"{match.path}/leave")
        assert (left["status"], left["host"]) == ("waiting", None)
    assert creator_of(Game.objects.get()) is None


def test_a_game_that_its_host_abandoned_still_has_a_creator(ann):
    match = Match(ann, seats=2)
    assert ann.post(f"{match.path}/leave")["host"] is None
    assert creator_of(Game.objects.get()) == ann.user
