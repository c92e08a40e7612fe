"""Sweeps run twice a second around a due time, and once a second otherwise."""

from django.conf import settings

from games import tasks
from tests.support.match import rigged


def test_a_second_sweep_follows_only_near_a_due_time(clock, ann, bo, monkeypatch):
    sent = []
    monkeypatch.setattr(tasks, "send_task", lambda task, args, countdown, expires: sent.append((task, countdown)))
    match = rigged(ann, bo, clock={"turn_seconds": 60, "nudges": [], "on_timeout": "forfeit"})
    period = settings.CELERY_BEAT_SCHEDULE["sweep"]["schedule"]
    clock.skip(60 - period - 0.25)
    tasks.sweep()
    assert sent == []
    clock.skip(0.3)
    tasks.sweep()
    [(task, countdown)] = sent
    assert (task, countdown <= period / 2, match.view(ann)["status"]) == (tasks.sweep_between.name, True, "active")
    clock.skip(period)
    tasks.sweep_between()
    assert (match.view(ann)["status"], len(sent)) == ("finished", 1)
