"""Quiet hours, vacations and the bank. Each test begins on a Monday at noon, UTC."""

from datetime import UTC, datetime, timedelta

import pytest

from games.models import Role
from tests.support.match import DAY, HOUR, rigged

NIGHT = {"start": "22:00", "end": "08:00"}


def slow(*players, **clock):
    return rigged(*players, clock={"turn_seconds": 12 * HOUR, "on_timeout": "forfeit"} | clock)


def january(day, hour):
    return datetime(2027, 1, day, hour, tzinfo=UTC)


def test_quiet_hours_stop_their_owners_clock_and_nudges(clock, ann, bo):
    ann.ok("PATCH", "/me", {"timezone": "Europe/Berlin", "quiet_hours": NIGHT})
    match = slow(ann, bo, nudges=[0.9])
    assert match.deadline == january(5, 10)
    clock.run_until(january(5, 7))
    assert match.events("player_nudged", "player_timed_out") == []
    match.play("1x2")
    assert match.deadline == january(5, 19)


@pytest.mark.parametrize(
    ("night", "deadline"), [("2027-03-27T20:00Z", "2027-03-28T07:00Z"), ("2027-10-30T19:00Z", "2027-10-31T08:00Z")]
)
def test_the_nights_on_which_the_clocks_change(clock, ann, bo, night, deadline):
    ann.ok("PATCH", "/me", {"timezone": "Europe/Berlin", "quiet_hours": NIGHT})
    clock.run_until(datetime.fromisoformat(night))
    match = slow(ann, bo, turn_seconds=2 * HOUR)
    clock.run_until(datetime.fromisoformat(deadline) - timedelta(seconds=1))
    assert match.view()["status"] == "active"
    clock.run(1)
    assert match.view()["winner"] == 1


def test_a_change_moves_the_deadline_before_the_request_returns(clock, ann, bo, django_capture_on_commit_callbacks):
    match = slow(ann, bo)
    with django_capture_on_commit_callbacks(execute=True):
        ann.ok("PATCH", "/me", {"quiet_hours": NIGHT})
    assert match.deadline == january(5, 10)
    assert match.events()[-1]["deadline"] == match.view()["round"]["deadline"]


def test_dropping_quiet_hours_does_not_take_back_the_night_that_has_passed(clock, ann, bo):
    ann.ok("PATCH", "/me", {"quiet_hours": NIGHT})
    match = slow(ann, bo)
    clock.run_until(january(5, 6))
    ann.ok("PATCH", "/me", {"quiet_hours": None})
    clock.run()
    assert match.deadline == january(5, 8)


def test_changing_zones_over_and_over_buys_little(clock, ann, bo):
    match = slow(ann, bo, turn_seconds=HOUR)
    for zone in ["UTC", "Etc/GMT-12"] * 2:
        ann.ok("PATCH", "/me", {"timezone": zone, "quiet_hours": {"start": "12:00", "end": "00:00"}})
        clock.run()
        clock.run(12 * HOUR)
    assert match.view()["finished_at"] == "2027-01-06T00:00:00.000Z"


def test_fast_games_know_neither_quiet_hours_nor_vacations(clock, ann, bo):
    ann.ok("PATCH", "/me", {"quiet_hours": {"start": "11:00", "end": "15:00"}})
    ann.ok("PUT", "/me/vacation")
    match = slow(ann, bo, turn_seconds=HOUR - 1)
    assert match.deadline == clock.now + timedelta(seconds=HOUR - 1)
    assert match.view()["players"][0]["vacation_until"] is None


def test_a_vacation_stops_the_clock_where_it_is_allowed_and_opponents_see_it(clock, ann, bo):
    allowing, strict = slow(ann, bo), slow(ann, bo, vacation=False)
    clock.run(2 * HOUR)
    until = ann.ok("PUT", "/me/vacation", {"days": 5})["vacation"]["until"]
    clock.run()
    assert (allowing.deadline, strict.deadline) == (january(10, 0), january(5, 0))
    assert allowing.view(bo)["players"][0]["vacation_until"] == until == allowing.events("vacation_changed")[0]["until"]


def test_coming_back_early_leaves_the_time_that_was_left(clock, ann, bo):
    match = slow(ann, bo)
    clock.run(2 * HOUR)
    for _ in range(2):
        ann.ok("PUT", "/me/vacation", {"days": 5})
        clock.run(DAY)
        ann.ok("DELETE", "/me/vacation")
        clock.run(HOUR)
    assert match.deadline == clock.now + timedelta(hours=8)
    assert match.view()["players"][0]["vacation_until"] is None


def test_when_the_allowance_runs_out_the_clock_runs_by_itself(clock, ann, bo):
    match = slow(ann, bo)
    bo.ok("PUT", "/me/vacation")
    match.play("1x2")
    clock.run(30 * DAY + 12 * HOUR - 1)
    assert match.view()["status"] == "active"
    clock.run(1)
    assert match.view()["winner"] == 0


def test_the_bank_is_spent_only_when_a_turn_runs_over(clock, ann, bo):
    match = slow(ann, bo, turn_seconds=HOUR, bank_seconds=2 * HOUR)
    clock.run(HOUR + 600)
    match.play("1x2")
    clock.run(HOUR)
    assert [player["bank_seconds"] for player in match.play("2x2")["players"]] == [2 * HOUR - 600, 2 * HOUR]
    assert match.deadline == clock.now + timedelta(seconds=3 * HOUR - 600)
    clock.run_until(match.deadline)
    assert [event["bank_seconds"] for event in match.events("bank_spent")] == [2 * HOUR - 600, 0]
    assert match.view()["winner"] == 1


def test_a_player_can_read_why_they_timed_out(clock, ann, bo, cy):
    ann.ok("PATCH", "/me", {"quiet_hours": NIGHT})
    match = slow(ann, bo, nudges=[0.5])
    match.play("1x2 2x2")
    assert [(turn["turn"], turn["outcome"]) for turn in ann.all(f"{match.path}/clock")] == [(2, None), (0, "moved")]
    clock.outage(HOUR, Role.WEB)
    clock.run(6 * HOUR)
    clock.run_until(match.deadline)
    assert ann.all(f"{match.path}/clock?limit=1")[0] == {
        "turn": 2,
        "began_at": "2027-01-04T12:00:00.000Z",
        "turn_seconds": 12 * HOUR,
        "extra_seconds": 0,
        "bank_seconds": 0,
        "stops": [
            {"reason": "outage", "from": "2027-01-04T12:00:00.000Z", "until": "2027-01-04T13:00:00.000Z"},
            {"reason": "quiet_hours", "from": "2027-01-04T22:00:00.000Z", "until": "2027-01-05T08:00:00.000Z"},
        ],
        "nudged_at": ["2027-01-04T19:00:00.000Z"],
        "deadline": "2027-01-05T11:00:00.000Z",
        "used_seconds": 12 * HOUR,
        "ended_at": "2027-01-05T11:00:00.000Z",
        "outcome": "timed_out",
    }
    assert [turn["turn"] for turn in bo.all(f"{match.path}/clock")] == [1]
    assert cy.send("GET", f"{match.path}/clock").refusal == (409, "not_playing")
