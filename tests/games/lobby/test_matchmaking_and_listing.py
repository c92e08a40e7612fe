import pytest

from games.lobby.matchmaking import make_matches
from games.models import Game, PlayerStats
from tests.support.client import Client, new_player
from tests.support.match import DAY, Match, rigged


def lobby(player, query=""):
    return [game["name"] for game in player.all(f"/lobby?{query}")]


def search(player, **wanted):
    return player.ok("PUT", "/me/matchmaking", wanted)


def test_the_lobby_lists_public_games_with_a_free_seat(ann, bo, anyone):
    Match(ann, seats=2, name="duel", clock={"turn_seconds": 60})
    Match(ann, seats=4, name="boxed", rules={"preset": "boxed"}, rated=False)
    Match(ann, seats=2, name="private", visibility="private")
    Match(ann, bo, name="full", auto_start=False)
    ann.post(f"{Match(ann, seats=2, name='held').path}/invitations", {"username": "bo"})
    assert lobby(anyone) == ["boxed", "duel"]
    assert [lobby(anyone, query) for query in ("seats=2", "rated=true", "max_turn_seconds=60", "preset=standard")] == [
        ["duel"]
    ] * 4
    assert lobby(anyone, "min_turn_seconds=100") == ["boxed"]


def test_a_host_adds_a_bot_removes_a_player_and_cancels(ann, bo, cy):
    match = Match(ann, bo, seats=4)
    assert not ann.post(f"{match.path}/bots", {"level": "hard"})["rated"]
    assert [p["bot"] for p in ann.post(f"{match.path}/remove", {"seat": 1})["players"]] == [None, "hard"]
    assert (bo.send("POST", f"{match.path}/join").refusal, lobby(bo)) == ((403, "forbidden"), [])
    assert [ann.send("POST", f"{match.path}/remove", {"seat": seat}).status for seat in (0, 2)] == [400, 400]
    ann.post(f"{match.path}/invitations", {"username": "bo"})
    bo.post(f"{match.path}/join")
    assert ann.post(f"{match.path}/cancel")["status"] == "cancelled"


def test_a_minimum_reliability(ann, bo, cy):
    match, new = Match(ann, seats=4, min_reliability=90), new_player("new")
    PlayerStats.objects.create(user=bo.user, turns=100, turns_in_time=89)
    PlayerStats.objects.create(user=cy.user, turns=10, turns_in_time=9)
    assert [len(lobby(player)) for player in (bo, new, cy)] == [0, 0, 1]
    assert [player.send("POST", f"{match.path}/join").status for player in (bo, new, cy)] == [403, 403, 200]


def test_two_who_ask_for_a_rematch_a_day_apart_meet_in_one_game(clock, dee, eve, cy):
    match = rigged(eve, dee, name="Friday", rules={"dice": 2})
    assert dee.send("POST", f"{match.path}/rematch").refusal == (409, "game_not_finished")
    match.play("resign", dee)
    offered = eve.post(f"{match.path}/rematch")
    assert eve.post(f"{match.path}/rematch") == offered
    assert "eve offers you a rematch" in dee.inbox.headlines()
    assert cy.send("POST", f"/games/{offered['id']}/join").refusal == (409, "game_full")
    clock.run(DAY)
    joined = dee.post(f"{match.path}/rematch")
    assert (joined["id"], joined["status"], joined["name"], joined["rules"]["dice"]) == (
        offered["id"],
        "active",
        "Friday",
        2,
    )
    assert (match.view()["rematch"], Game.objects.count()) == (offered["id"], 2)


def test_a_rematch_against_bots_starts_at_once(ann):
    match = Match(ann, bots=["easy"])
    match.play("resign", ann)
    assert ann.post(f"{match.path}/rematch")["status"] == "active"


def test_matchmaking_seats_those_who_want_the_same(clock, ann, bo, cy):
    assert search(ann, speed="live")["status"] == search(bo, speed="daily")["status"] == "waiting"
    matched = search(cy, speed="live")
    game = ann.get(f"/games/{matched['game']}")
    assert (game["status"], game["rated"], game["clock"]["turn_seconds"]) == ("active", True, 60)
    assert [player.get("/me/matchmaking")["game"] for player in (ann, bo)] == [game["id"], None]
    assert search(cy, speed="live") == matched  # A request that is sent again starts no second game.
    ann.ok("DELETE", "/me/matchmaking")
    assert search(ann, speed="live")["status"] == "waiting"


def test_a_player_who_is_removed_cannot_use_an_old_invitation(ann, bo):
    match = Match(ann, seats=3)
    ann.post(f"{match.path}/invitations", {"username": "bo"})
    path = f"/invitations/{bo.all('/me/invitations')[0]['code']}"
    bo.post(f"{path}/decline")
    bo.post(f"{match.path}/join")
    ann.post(f"{match.path}/remove", {"seat": 1})
    assert bo.send("POST", f"{path}/accept").status == 404


def test_the_rating_gap_widens_with_waiting_and_the_nearest_is_chosen(clock, ann, bo, cy):
    for player, rating in ((ann, 1000), (bo, 1500), (cy, 1290)):
        PlayerStats.objects.create(user=player.user, rating=rating)
        assert search(player)["status"] == "waiting"
    clock.skip(3600)
    make_matches()
    assert [player.get("/me/matchmaking")["status"] for player in (ann, bo, cy)] == ["matched", "waiting", "matched"]


def test_a_search_that_has_expired_or_ended_starts_no_game(clock, ann, bo, cy):
    search(ann, speed="live")
    clock.skip(180)
    search(bo, speed="live")
    bo.ok("DELETE", "/me/matchmaking")
    search(cy, speed="live")
    assert [player.get("/me/matchmaking")["status"] for player in (ann, bo, cy)] == ["expired", "none", "waiting"]


def test_a_guest_searches_only_for_unrated_games(anyone):
    guest = Client(anyone.post("/accounts", {"kind": "guest"})["token"])
    assert [guest.send("PUT", "/me/matchmaking", {"rated": rated}).status for rated in (True, False)] == [403, 200]


@pytest.mark.parametrize("blocker", [0, 1])
def test_a_block_keeps_two_apart_in_lobbies_and_matches(ann, bo, blocker):
    (ann, bo)[blocker].ok("PUT", f"/me/blocks/{('BO', 'Ann')[blocker]}")
    match = Match(ann, seats=2)
    assert (lobby(bo), bo.send("POST", f"{match.path}/join").status) == ([], 403)
    assert search(ann)["status"] == search(bo)["status"] == "waiting"
    (ann, bo)[blocker].ok("DELETE", f"/me/blocks/{('bo', 'ann')[blocker]}")
    assert search(bo)["status"] == "matched"


def test_a_blocked_players_invitation_is_never_seen_and_they_cannot_tell(ann, dee):
    dee.ok("PUT", "/me/blocks/ann")
    assert ann.post(f"{Match(ann, seats=2).path}/invitations", {"username": "dee"})["status"] == "pending"
    assert (dee.all("/me/invitations"), dee.inbox.new()) == ([], [])
    assert [user["username"] for user in dee.all("/me/blocks")] == ["ann"]


def test_every_option_that_is_offered_makes_a_game(ann, anyone):
    offered = anyone.get("/rules")
    for name, rules in offered["presets"].items():
        assert ann.post("/games", {"rules": {"preset": name}})["rules"] == rules
    for option in offered["options"]:
        for value in option["values"]:
            assert ann.post("/games", {"rules": {option["name"]: value}})["rules"][option["name"]] == value


@pytest.mark.parametrize("rated", [True, False])
def test_a_search_that_only_prefers_a_rated_game_meets_either_kind(ann, bo, rated):
    ann.ok("PUT", "/me/matchmaking", {"or_unrated": True})
    game = bo.ok("PUT", "/me/matchmaking", {"rated": rated})["game"]
    assert (ann.get(f"/games/{game}")["rated"], len(ann.all("/games?mine=true"))) == (rated, 1)
