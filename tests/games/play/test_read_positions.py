import pytest

from games.models import Game, ReadPosition
from tests.games.api.test_feeds import Stream
from tests.games.play.test_secrecy import all_that_can_be_fetched
from tests.games.test_restore import lost, restore
from tests.support.match import rigged


@pytest.fixture
def match(clock, ann, bo, cy):
    return rigged(ann, bo, cy, clock={"turn_seconds": 100})


def mark(match, player, seq):
    player.ok("PUT", f"{match.path}/read", {"seq": seq})
    return seen(match, player)


def seen(match, player):
    return player.get(f"{match.path}/read")["seq"]


def test_it_goes_neither_back_nor_past_the_latest_event(match, bo, cy):
    assert [mark(match, bo, seq) for seq in (0, 4, 2, 10**6)] == [0, 4, 4, match.view()["seq"]]
    assert seen(match, cy) == 0


def test_a_move_counts_as_seeing_all_before_it_but_not_the_dice_that_it_reveals(match, ann, bo, cy):
    match.play("1x2 2x2 dudo")
    first, second, ended = (event["seq"] for event in match.events("bid_made", "round_ended"))
    assert [seen(match, player) for player in (ann, bo, cy)] == [first, second, ended - 1]


def test_an_order_or_a_stand_in_sees_nothing_and_only_its_owner_learns_of_an_order(clock, match, ann, bo, cy):
    match.order(bo, ({}, "2x2"))
    match.order(ann, ({"min": 2}, "calza"))
    match.play("1x2")
    first, second, ended = (event["seq"] for event in match.events("bid_made", "round_ended"))
    clock.run(100)
    assert match.events("bid_made")[-1]["stand_in"]
    assert [player.get(f"{match.path}/read") for player in (ann, bo, cy)] == [
        {"seq": first, "by_order": [ended]},
        {"seq": 0, "by_order": [second]},
        {"seq": 0, "by_order": []},
    ]


def test_it_reaches_the_players_other_devices_and_nobody_else(match, ann, bo, anyone, dee):
    streams = [Stream(ann, "/me/stream"), Stream(bo, "/me/stream"), Stream(anyone, f"{match.path}/stream")]
    before = [all_that_can_be_fetched(match, viewer) for viewer in (ann, bo, anyone)]
    mark(match, ann, 3)
    told = {"type": "read_position", "game": match.id, "read": 3}
    assert [[frame.data for frame in stream.next()] for stream in streams] == [[told], [], []]
    assert streams[0].next() == []
    assert [all_that_can_be_fetched(match, viewer) for viewer in (ann, bo, anyone)] == before
    assert dee.send("PUT", f"{match.path}/read", {"seq": 1}).refusal == (409, "not_playing")


def test_after_a_restore_a_position_from_the_lost_moves_hides_nothing(clock, match, bo):
    with lost():
        undone = match.play("1x2 2x2 dudo")["seq"]
        mark(match, bo, undone)
    restore(clock)
    assert mark(match, bo, undone) < match.events("game_restored")[0]["seq"]
    match.play("1x2 2x2")
    assert seen(match, bo) == match.events("bid_made")[-1]["seq"]


def test_it_is_exported_and_deleted_with_the_account(match, ann, bo):
    mark(match, ann, 3)
    mark(match, bo, 4)
    assert [game["read"] for game in bo.get("/me/export")["games"]] == [4]
    bo.post("/me/deletion")
    assert list(ReadPosition.objects.values_list("game", "seq")) == [(Game.objects.get().pk, 3)]
