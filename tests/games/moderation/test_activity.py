"""The front page's counts: made at once on a small site, and by a worker on a large one."""

import json

import pytest
from django.conf import settings
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games import tasks
from games.admin.games import stuck
from games.clocks.failures import postpone
from games.models import Activity, Game
from games.moderation import activity
from tests.support.match import DAY, rigged


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(activity, "LARGE_SITE_EVENTS", 1)


def front_page(staff):
    """Return the running games, the last three days' moves, and the page's text."""
    page = staff.browser.get("/admin/")
    [chart] = json.loads(page.context["charts"]["Moves"])["datasets"]
    return page.context["groups"]["Play"][0]["value"], chart["data"][-3:], page.text


def test_a_small_site_is_counted_when_the_page_is_opened(mod, ann, bo, monkeypatch):
    monkeypatch.setattr(activity, "LARGE_SITE_EVENTS", 10**15)
    tasks.count_activity()
    rigged(ann, bo).send(ann, "1x2")
    running, moves, text = front_page(mod)
    assert (running, moves, "were counted" in text) == (1, [0, 0, 1], False)


def test_a_large_site_shows_the_last_count_with_its_age(clock, large, mod, ann, bo):
    assert tasks.count_activity.name in {entry["task"] for entry in settings.CELERY_BEAT_SCHEDULE.values()}
    rigged(ann, bo).send(ann, "1x2")
    tasks.count_activity()
    clock.skip(180)
    rigged(ann, bo).send(ann, "1x2")
    with CaptureQueriesContext(connection) as sent:
        running, moves, text = front_page(mod)
    assert (running, moves, "were counted 3\xa0minutes ago" in text) == (1, [0, 0, 1], True)
    assert not [query for query in sent for table in ("storedmove", "games_standing") if table in query["sql"]]
    tasks.count_activity()
    assert front_page(mod)[:2] == (2, [0, 0, 2])


@pytest.mark.parametrize("hours", [1, 11.99, 12.5, 30, 24 * 20])
def test_a_count_that_builds_on_the_last_equals_a_fresh_one(clock, large, ann, bo, hours):
    for _ in range(3):
        rigged(ann, bo).send(ann, "1x2")
        activity.store_counts()
        rigged(ann, bo).send(ann, "1x2")
        clock.skip(hours * 3600)
    activity.store_counts()
    assert Activity.objects.get().days == activity.count().days


def test_the_days_that_have_ended_are_not_counted_again(clock, large, ann, bo):
    match = rigged(ann, bo)
    match.send(ann, "1x2")
    clock.skip(DAY)
    activity.store_counts()
    Game.objects.get().moves.all().delete()
    assert list(activity.count(Activity.objects.get()).days.values())[-2:] == [[1, 0], [0, 0]]


def test_a_game_that_keeps_being_postponed_is_stuck(clock, ann, bo):
    match = rigged(ann, bo, clock={"turn_seconds": 60, "nudges": []})
    for seconds, expected in ((100, 0), (100, 1)):
        clock.skip(seconds)
        postpone(match.id, ValueError())
        assert Game.objects.filter(stuck()).count() == expected
