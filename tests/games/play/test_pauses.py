from datetime import timedelta

import pytest

from games.models import Event
from games.moderation import interventions, sanctions
from tests.support.client import new_player
from tests.support.match import DAY, HOUR, rigged


@pytest.fixture
def match(clock, ann, bo, cy):
    return rigged(ann, bo, cy, clock={"turn_seconds": HOUR, "on_timeout": "forfeit"})


def agree(match, *players, **body):
    return [player.post(f"{match.path}/pause", body) for player in players][-1]


def test_a_pause_needs_everyone_and_any_of_them_ends_it_with_the_same_time_left(clock, match, ann, bo, cy):
    clock.run(HOUR - 60)
    assert agree(match, ann, bo, bo)["status"] == "active"
    game = agree(match, cy)
    assert (game["status"], game["pause"]) == ("paused", {"until": "2027-01-11T12:59:00.000Z", "agreed": [0, 1, 2]})
    assert (match.deadline, match.view(ann)["you"]["legal"]["bids"]) == (clock.now + timedelta(days=7, seconds=60), [])
    assert match.send(ann, "1x2").refusal == (409, "game_not_active")
    clock.run(3 * DAY)
    game = bo.ok("DELETE", f"{match.path}/pause")
    assert (game["status"], game["pause"], match.deadline) == ("active", None, clock.now + timedelta(seconds=60))


def test_a_pause_ends_by_itself(clock, match, ann, bo, cy):
    agree(match, ann, until="2027-01-05T15:00:00+03:00")
    agree(match, bo, cy)
    clock.run(DAY)
    assert (match.view()["status"], match.deadline) == ("active", clock.now + timedelta(seconds=HOUR))
    assert len(match.events("game_paused", "game_resumed")) == 2


def test_a_move_need_not_wait_for_a_worker_to_end_the_pause(clock, match, ann, bo, cy):
    agree(match, ann, bo, cy)
    clock.skip(7 * DAY)
    assert match.send(ann, "1x2").status == 201


def test_a_pause_and_a_vacation_count_once(clock, match, ann, bo, cy):
    agree(match, ann, bo, cy)
    ann.ok("PUT", "/me/vacation", {"days": 8})
    clock.run()
    assert match.deadline == clock.now + timedelta(days=8, seconds=HOUR)


def test_another_end_is_a_new_proposal_and_anyone_can_turn_it_down(match, ann, bo, cy):
    agree(match, ann, bo)
    assert agree(match, cy, until="2027-02-01T00:00:00Z")["pause"]["agreed"] == [2]
    assert ann.ok("DELETE", f"{match.path}/pause")["pause"] is None


def test_bots_and_players_who_are_out_have_no_say(clock, ann, bo, cy):
    match = rigged(ann, bo, cy, bots=["easy"])
    agree(match, ann, bo)
    assert match.play("resign", cy)["status"] == "paused"
    assert cy.send("DELETE", f"{match.path}/pause").refusal == (409, "not_playing")


@pytest.mark.parametrize("way", ["suspend", "ban", "remove", "delete", "resign", "substitute", "time out"])
def test_a_pause_begins_when_the_last_player_who_has_not_agreed_stops_counting(clock, ann, bo, cy, way):
    match = rigged(
        ann, bo, cy, visibility="private", rated=False, clock={"turn_seconds": HOUR, "on_timeout": "forfeit"}
    )
    match.play("1x2")
    agree(match, ann, cy)
    by_staff = {"staff": new_player("mod", is_staff=True).user, "reason": "Because"}
    clock.run(HOUR if way == "time out" else HOUR / 2)
    match way:
        case "suspend" | "ban":
            sanctions.impose(player=bo.user, kind=way, until=clock.now + timedelta(days=1), **by_staff)
        case "remove":
            interventions.remove(game_id=match.id, player_id=bo.user.pk, **by_staff)
        case "delete":
            bo.post("/me/deletion")
        case "resign":
            match.play("resign", bo)
        case "substitute":
            ann.post(f"{match.path}/substitute", {"seat": 1})
    clock.run()
    assert (match.view()["status"], len(match.events("bid_made"))) == ("paused", 1)


def test_resigning_in_a_pause_leaves_the_others_paused(clock, match, ann, bo, cy):
    agree(match, ann, bo, cy)
    assert match.play("resign", ann)["status"] == "paused"
    assert match.deadline == clock.now + timedelta(days=7, seconds=HOUR)
    assert match.play("resign", bo)["status"] == "finished"


@pytest.mark.parametrize(
    "until", ["2027-01-04T11:00:00Z", "2027-02-03T12:00:01Z", "2027-01-06", "soon", 5, "0001-01-01T00:00+09:00"]
)
def test_a_pause_ends_within_thirty_days(match, ann, until):
    assert list(ann.send("POST", f"{match.path}/pause", {"until": until}).json["errors"]) == ["until"]


def test_a_fast_game_has_no_pause(ann, bo):
    assert ann.send("POST", f"{rigged(ann, bo, clock={'turn_seconds': 60}).path}/pause").refusal == (409, "not_offered")


def test_events_tell_proposing_from_agreeing_and_withdrawing_from_declining_even_if_stored_without(match, ann, bo, cy):
    def flags():
        return [event.get("proposed", event.get("withdrawn")) for event in match.events(*kinds)]

    kinds = "pause_agreed", "pause_declined"
    for ender in (bo, cy):
        agree(match, ann, bo)
        ender.ok("DELETE", f"{match.path}/pause")
    assert flags() == [True, False, True, True, False, False]
    for row in Event.objects.filter(type__in=kinds):
        row.data = {name: value for name, value in row.data.items() if name in ("seat", "until")}
        row.save()
    assert flags() == [True, False, True, True, False, False]
