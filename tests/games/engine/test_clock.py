import json
from datetime import UTC, datetime, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.engine.clock import Reason, Stop, TurnClock
from games.engine.quiet import QuietHours

HOUR = 3600


def at(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def quiet(hours, zone):
    return QuietHours(*map(time.fromisoformat, hours.split("-")), zone)


@pytest.mark.parametrize(
    ("hours", "zone", "began", "deadline"),
    [
        ("22:00-08:00", "Europe/Berlin", "2027-01-04 12:00", "2027-01-04 14:00"),
        ("22:00-08:00", "Europe/Berlin", "2027-01-04 20:00", "2027-01-05 08:00"),
        ("22:00-08:00", "Europe/Berlin", "2027-01-05 02:00", "2027-01-05 09:00"),
        ("13:00-14:00", "Asia/Kolkata", "2027-01-04 07:00", "2027-01-04 10:00"),
        # The nights on which clocks change are an hour shorter or longer, and the player still wakes at eight.
        ("22:00-08:00", "Europe/Berlin", "2027-03-27 20:00", "2027-03-28 07:00"),
        ("22:00-08:00", "Europe/Berlin", "2027-10-30 19:00", "2027-10-31 08:00"),
        ("22:00-08:00", "America/New_York", "2027-03-14 02:00", "2027-03-14 13:00"),
        ("22:00-08:00", "Australia/Lord_Howe", "2027-10-02 10:30", "2027-10-02 22:00"),
        # Half past two does not come in March, and comes twice in October.
        ("23:00-02:30", "Europe/Berlin", "2027-03-27 22:00", "2027-03-28 03:00"),
        ("02:30-08:00", "Europe/Berlin", "2027-03-28 00:00", "2027-03-28 07:00"),
        ("23:00-02:30", "Europe/Berlin", "2027-10-30 21:00", "2027-10-31 03:30"),
        ("02:10-02:50", "Europe/Berlin", "2027-03-28 00:00", "2027-03-28 02:00"),
    ],
)
def test_a_two_hour_turn_stands_still_in_quiet_hours(hours, zone, began, deadline):
    assert TurnClock(at(began), 2 * HOUR, quiet=quiet(hours, zone)).deadline == at(deadline)


def test_a_long_turn_skips_every_night():
    clock = TurnClock(at("2027-01-04 08:00"), 30 * 24 * HOUR, quiet=quiet("20:00-08:00", "UTC"))
    assert clock.deadline == at("2027-01-04 20:00") + timedelta(days=59)


def test_stops_that_overlap_count_once():
    clock = TurnClock(at("2027-01-04 21:00"), 2 * HOUR, quiet=quiet("22:00-08:00", "UTC"))
    clock = clock.with_stop(Reason.PAUSE, at("2027-01-04 23:00"), at("2027-01-05 09:00"))
    clock = clock.with_stop(Reason.VACATION, at("2027-01-05 00:00"), at("2027-01-05 10:00"))
    assert clock.deadline == at("2027-01-05 11:00")


def test_changing_quiet_hours_again_and_again_cannot_stall_a_turn():
    now = began = at("2027-01-04 00:00")
    clock = TurnClock(began, HOUR)
    for step in range(100):
        clock = clock.with_quiet(quiet("12:00-00:00" if step % 2 else "00:00-12:00", "UTC"), now)
        now += timedelta(hours=12)
    assert clock.deadline == began + timedelta(hours=25)


def test_changes_that_count_as_one_cannot_stall_a_turn_either():
    began = at("2027-01-04 00:00")
    clock = TurnClock(began, HOUR)
    for minute in range(0, 3000, 10):
        now = began + timedelta(minutes=minute)
        clock = clock.with_quiet(quiet(f"{now:%H:%M}-{now + timedelta(hours=12):%H:%M}", "UTC"), now)
    assert clock.deadline < began + timedelta(hours=15)


def test_time_given_back_is_capped_for_undelivered_notifications_but_not_for_outages():
    began = at("2027-01-04 00:00")
    days = [(began + timedelta(days=day), began + timedelta(days=day + 2)) for day in (-1, 1)]
    clock = TurnClock(began, HOUR)
    assert clock.with_outages(Stop(*span, Reason.UNTOLD) for span in days).deadline == at("2027-01-05 01:00")
    assert clock.with_outages(Stop(*span, Reason.OUTAGE) for span in days).deadline == at("2027-01-07 01:00")


def test_the_cap_for_undelivered_notifications_is_not_spent_during_an_outage():
    began = at("2027-01-04 00:00")
    down, untold = (
        Stop(began, at("2027-01-05 01:00"), Reason.OUTAGE),
        Stop(began, at("2027-01-05 04:00"), Reason.UNTOLD),
    )
    assert TurnClock(began, HOUR).with_outages([down, untold, untold]).deadline == at("2027-01-05 05:00")


minutes = st.integers(0, 3000)


@given(st.lists(st.tuples(minutes, minutes), max_size=4), st.integers(1, 2000), st.booleans())
def test_the_deadline_is_where_counting_minute_by_minute_ends(spans, allowed, sleeps):
    began, minute = at("2027-01-04 00:00"), timedelta(minutes=1)
    clock = TurnClock(began, allowed * 60, quiet=quiet("22:00-08:00", "UTC") if sleeps else None)
    clock = clock.with_outages(Stop(began + a * minute, began + b * minute, Reason.OUTAGE) for a, b in spans)
    passed, left = 0, allowed
    while left:
        left -= not (any(a <= passed < b for a, b in spans) or (sleeps and not 8 <= passed // 60 % 24 < 22))
        passed += 1
    assert clock.deadline == began + passed * minute
    assert clock.used(clock.deadline) == allowed * 60
    assert TurnClock.from_json(json.loads(json.dumps(clock.as_json()))) == clock
