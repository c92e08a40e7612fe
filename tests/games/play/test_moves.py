import pytest

from tests.support.match import Match, rigged


def test_a_bid_passes_the_turn_and_lists_what_may_follow(ann, bo):
    match = rigged(ann, bo)
    game = match.play("3x4")
    assert (game["turn"], game["round"]["to_move"]) == (1, 1)
    assert game["round"]["bids"] == [{"seat": 0, "quantity": 3, "face": 4, "stand_in": False}]
    assert game["you"]["legal"] == {"bids": [], "dudo": False, "calza": False, "palifico_bids": []}
    assert game == match.view(ann)
    legal = match.view(bo)["you"]["legal"]
    assert {span["face"]: span["min"] for span in legal["bids"]} == {1: 2, 2: 4, 3: 4, 4: 4, 5: 3, 6: 3}


def test_a_call_shows_the_dice_and_deals_again(ann, bo):
    game = rigged(ann, bo, hands="11234 15566").play("2x2 4x1 Doodoo")
    ended = game["last_round"]
    assert (ended["call"], ended["caller"], ended["count"], ended["loser"]) == ("dudo", 0, 3, 1)
    assert (ended["hands"], ended["counting_faces"]) == ([[1, 1, 2, 3, 4], [1, 5, 5, 6, 6]], [1])
    assert ([player["dice"] for player in game["players"]], game["round"]["to_move"]) == ([5, 4], 1)


def test_palifico_is_offered_declared_and_binding(ann, bo):
    match = rigged(ann, bo, hands="23 456")
    match.play("5x2 dudo")
    assert match.view(ann)["you"]["legal"]["palifico_bids"][0] == {"face": 1, "min": 1, "max": 4}
    game = ann.post(f"{match.path}/moves", {"turn": 2, "type": "bid", "quantity": 1, "face": 1, "Calzon": True})["game"]
    assert game["round"]["palifico"]
    assert match.send(bo, "2x2").refusal == (422, "face_locked")


@pytest.mark.parametrize(
    ("seat", "move", "turn", "refusal"),
    [
        (1, "1x5", 1, (422, "bid_too_low")),
        (1, "16x5", 1, (422, "bid_too_high")),
        (1, "3x5!", 1, (422, "palifico_not_allowed")),
        (0, "calza", 1, (422, "calza_not_allowed")),
        (2, "3x3", 1, (409, "not_your_turn")),
        (1, "3x3", 0, (409, "stale_turn")),
        (1, "3x3", 2, (409, "stale_turn")),
        (1, "resign", 0, (409, "stale_turn")),
        (1, "forfeit", 1, (400, "invalid")),
    ],
)
def test_a_refused_move_changes_nothing(ann, bo, cy, seat, move, turn, refusal):
    match = rigged(ann, bo, cy)
    before = match.play("2x3")
    answer = match.send(match.players[seat], move, turn=turn)
    assert (answer.refusal, answer.json.get("turn")) == (refusal, 1 if refusal[1] == "stale_turn" else None)
    assert match.view(ann) == before


@pytest.mark.parametrize(
    ("change", "field"),
    [
        *[({"quantity": value}, "quantity") for value in (True, 2.5, "3", "٣", 0, -1, 10**400, None, [3])],
        *[({"turn": value}, "turn") for value in (None, False, -1, 2**31, "0")],
        *[({"type": value}, "type") for value in (None, "pass", 1, {"a": 1}, "bid\x00")],
        ({"face": 7}, "face"),
        ({"palifico": "yes"}, "palifico"),
        ({"seat": 0}, "seat"),
        ({"type": "dudo"}, "quantity"),
    ],
)
def test_a_malformed_move_is_named(ann, bo, change, field):
    match = rigged(ann, bo)
    answer = ann.send("POST", f"{match.path}/moves", {"turn": 0, "type": "bid", "quantity": 3, "face": 4} | change)
    assert (answer.refusal, list(answer.json["errors"]), match.view()["turn"]) == ((400, "invalid"), [field], 0)


def test_who_cannot_move_at_all(ann, bo, cy, anyone):
    match = rigged(ann, bo)
    assert match.send(anyone, "1x2").refusal == (401, "unauthenticated")
    assert match.send(cy, "1x2").refusal == (409, "not_playing")
    assert Match(ann, bo, visibility="private").send(cy, "1x2").refusal == (404, "not_found")
    assert Match(ann, seats=2).send(ann, "1x2").refusal == (409, "game_not_active")
    match.play("resign", bo)
    assert match.send(ann, "1x2").refusal == (409, "game_not_active")


def test_a_dudo_sent_again_by_its_loser_plays_nothing_more(ann, bo):
    match = rigged(ann, bo, hands="22222 33333")
    match.play("1x2")
    first = match.send(bo, "dudo").json
    match.play("1x3 2x3")
    again = match.send(bo, "doodoo", turn=1)
    assert (again.status, again.json["move"], again.json["game"]["turn"]) == (200, first["move"], 4)
    assert match.send(ann, "dudo", turn=1).refusal == (409, "stale_turn")


def test_the_winning_move_can_be_sent_again(ann, bo):
    match = rigged(ann, bo, hands="2 3")
    assert match.play("2x6 dudo")["winner"] == 1
    assert match.send(bo, "dudo", turn=1).status == 200


def test_resigning_out_of_turn_voids_the_round_once(ann, bo, cy):
    match = rigged(ann, bo, cy)
    match.play("2x3")
    first, again = (cy.send("POST", f"{match.path}/moves", {"type": "resign"}) for _ in range(2))
    assert (first.status, again.status, again.json) == (201, 200, first.json)
    game = first.json["game"]
    assert [game["last_round"][key] for key in ("call", "void_reason", "loser", "count")] == [
        "void",
        "resigned",
        2,
        None,
    ]
    assert (game["players"][2]["out"], game["players"][2]["place"], game["round"]["to_move"]) == ("resigned", 3, 0)
    assert match.send(cy, "calza").refusal == (409, "not_playing")
