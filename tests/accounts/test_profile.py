import pytest

from accounts.models import User
from tests.support.match import DAY


def change(player, **fields):
    return player.send("PATCH", "/me", fields)


@pytest.mark.parametrize(
    ("field", "typed", "kept"),
    [
        ("timezone", "europe/berlin", "Europe/Berlin"),
        ("timezone", " new york ", "America/New_York"),
        ("language", "RU-ru", "ru"),
        ("username", "Ann", "Ann"),
        ("quiet_hours", {"start": "22:00", "end": "8:00"}, {"start": "22:00", "end": "08:00"}),
        ("quiet_hours", {"start": "24:00", "end": "12:00:00"}, {"start": "00:00", "end": "12:00"}),
        ("quiet_hours", None, None),
        ("email", "", None),
    ],
)
def test_a_change_is_kept_in_its_clean_form_and_touches_nothing_else(ann, field, typed, kept):
    change(ann, email="ann@example.org", quiet_hours={"start": "01:00", "end": "02:00"})
    before = ann.get("/me")
    assert change(ann, **{field: typed}).json == before | {field: kept} == ann.get("/me")


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"timezone": "../etc/passwd"}, "timezone"),
        ({"timezone": "GMT+3"}, "timezone"),
        ({"language": "xx"}, "language"),
        ({"username": "BO"}, "username"),
        ({"email_verified": True}, "email_verified"),
        ({"quiet_hours": {"start": "20:00", "end": "08:01"}}, "quiet_hours"),
        ({"quiet_hours": {"start": "08:00", "end": "08:00"}}, "quiet_hours"),
        ({"quiet_hours": {"start": "25:00", "end": "08:00"}}, "quiet_hours.start"),
        ({"quiet_hours": {"start": "22:00"}}, "quiet_hours.end"),
        ({"quiet_hours": "22-8"}, "quiet_hours"),
    ],
)
def test_a_bad_change_is_named_and_none_of_it_is_kept(ann, bo, fields, named):
    before = ann.get("/me")
    assert list(change(ann, **{"language": "ru"} | fields).json["errors"]) == [named]
    assert ann.get("/me") == before


def test_a_new_address_is_not_verified(ann):
    change(ann, email="ann@strasse.example")
    User.objects.update(email_verified=True, password="usable")
    assert change(ann, email="ANN@strasse.example").json["email_verified"]
    assert not change(ann, email="ann@straße.example").json["email_verified"]


def test_a_vacation_is_charged_by_the_days_begun(clock, ann):
    assert ann.ok("PUT", "/me/vacation", {"days": 10})["vacation"] == {
        "until": "2027-01-14T12:00:00.000Z",
        "days_left": 20,
    }
    clock.skip(1)
    assert ann.ok("PUT", "/me/vacation", {"days": 10})["vacation"]["days_left"] == 20
    clock.run(2 * DAY)
    assert ann.ok("DELETE", "/me/vacation")["vacation"] == {"until": None, "days_left": 27}
    assert ann.ok("DELETE", "/me/vacation")["vacation"] == {"until": None, "days_left": 27}


def test_a_vacation_can_be_lengthened_up_to_the_allowance(clock, ann):
    ann.ok("PUT", "/me/vacation", {"days": 10})
    clock.run(5 * DAY)
    assert ann.send("PUT", "/me/vacation", {"days": 26}).refusal == (409, "no_vacation_left")
    assert ann.ok("PUT", "/me/vacation", {"days": 25})["vacation"] == {
        "until": "2027-02-03T12:00:00.000Z",
        "days_left": 0,
    }


def test_the_vacation_allowance_resets_each_year(clock, ann):
    assert ann.ok("PUT", "/me/vacation")["vacation"]["days_left"] == 0
    clock.run(31 * DAY)
    assert ann.send("PUT", "/me/vacation").refusal == (409, "no_vacation_left")
    clock.run(365 * DAY)
    assert ann.ok("PUT", "/me/vacation", {"days": 1})["vacation"]["days_left"] == 29
