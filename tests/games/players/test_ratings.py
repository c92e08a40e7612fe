import pytest

from games.models import PendingResult
from games.play import results
from games.play.results import process_pending_results
from tests.support.client import Client
from tests.support.match import Match, rigged


def ratings(anyone):
    return [(row["user"]["username"], row["rating"]) for row in anyone.all("/leaderboard?limit=2")]


def test_a_rated_game_moves_ratings_by_place_exactly_once(clock, ann, bo, cy, anyone):
    match = rigged(ann, bo, cy)
    match.play("resign", bo)
    clock.run()
    assert ratings(anyone) == []
    match.play("resign", ann)
    clock.run()
    first = ratings(anyone)
    assert [name for name, _ in first] == ["cy", "ann", "bo"]
    assert first[0][1] > 1000 > first[2][1]
    process_pending_results()
    [past] = anyone.all("/users/CY/games")
    assert (ratings(anyone), past["place"], past["rating"]) == (first, 1, {"before": 1000, "after": first[0][1]})


@pytest.mark.parametrize("settings", [{"visibility": "private"}, {"rated": False}, {"bots": ["easy"]}, "guest"])
def test_games_that_are_not_rated(clock, ann, bo, anyone, settings):
    if settings == "guest":
        bo, settings = Client(anyone.post("/accounts", {"kind": "guest"})["token"]), {}
    match = Match(ann, bo, **settings)
    for player in (bo, ann):
        player.send("POST", f"{match.path}/moves", {"type": "resign"})
    clock.run()
    assert (ratings(anyone), anyone.get("/users/ann")["statistics"]["games"]) == ([], 1)


def test_a_rated_game_takes_no_bot_and_no_help_from_its_host(ann, bo):
    assert list(ann.send("POST", "/games", {"rated": True, "bots": ["easy"]}).json["errors"]) == ["rated"]
    match = rigged(ann, bo, visibility="private", rated=True)
    assert ann.send("POST", f"{match.path}/extend", {"seconds": 60}).refusal == (409, "not_offered")


def test_statistics_come_from_finished_play_and_leave_out_the_stand_in(clock, ann, bo, anyone):
    match = rigged(ann, bo, hands="22222 33333", clock={"turn_seconds": 60, "max_timeouts": 2})
    match.play("2x2 3x3 9x6 dudo")
    assert anyone.get("/users/ann")["statistics"]["bids"] == 0
    clock.run(60)
    match.play("resign", bo)
    clock.run()
    profile = anyone.get("/users/ann")
    assert profile["reliability"] == 66
    assert {name: count for name, count in profile["statistics"].items() if count} == {
        **{"games": 1, "wins": 1, "turns": 3, "turns_in_time": 2, "bids": 2, "bluffs": 1}
    }
    assert [anyone.get("/users/bo")["statistics"][name] for name in ("bluffs", "dudos", "dudos_right")] == [0, 1, 1]


def test_a_private_game_is_in_a_history_only_for_its_players(ann, bo, cy):
    Match(ann, bo, visibility="private").play("resign", bo)
    assert [len(viewer.all("/users/ann/games")) for viewer in (bo, cy)] == [1, 0]
    assert cy.send("GET", "/users/%00").status == 404


def test_a_backlog_of_results_sends_for_another_batch(ann, bo, monkeypatch):
    sent = []
    monkeypatch.setattr(results, "BATCH", 2)
    monkeypatch.setattr(results, "send_task_on_commit", sent.append)
    for _ in range(3):
        Match(ann, bo).play("resign", bo)
    for left in (1, 0):
        results.process_pending_results()
        assert (PendingResult.objects.count(), sent) == (left, ["games.tally"])
