from datetime import timedelta

import pytest
from django.core import mail

from perudo_api.outbox import email, tasks
from perudo_api.outbox.daily_limit import DETAIL
from perudo_api.outbox.models import SentMail
from tests.support.match import DAY, HOUR, Match, rigged

CLOCK = {"turn_seconds": HOUR, "nudges": []}


@pytest.fixture(autouse=True)
def in_memory(settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.locmem.EmailBackend"


def test_the_last_of_the_limit_is_kept_for_turn_mails(settings, clock, dee, ann):
    settings.MAIL_DAILY_LIMIT = 4
    lobby = Match(ann, seats=6, visibility="private")
    for number in range(4):
        ann.post(f"{lobby.path}/invitations", {"email": f"guest{number}@example.org"})
    clock.settle()
    assert len(mail.outbox) == 3
    rigged(dee, ann, clock={"turn_seconds": 7 * DAY, "nudges": []})
    assert "your turn" in dee.inbox.one().headline
    clock.run(DAY - 1)
    assert len(mail.outbox) == 4
    clock.run(1)
    assert len(mail.outbox) == 5


def test_turn_mails_wait_oldest_first_and_cost_their_players_no_time(settings, clock, dee, eve, ann):
    settings.MAIL_DAILY_LIMIT = 1
    SentMail.objects.create()
    first = rigged(dee, ann, clock=CLOCK | {"turn_seconds": 2 * DAY})
    clock.run(1)
    second = rigged(eve, ann, clock=CLOCK)
    clock.settle()
    assert [row["detail"] for row in eve.all("/me/notifications")] == [DETAIL]
    clock.run(DAY - 1)
    assert (len(dee.inbox.new()), eve.inbox.new()) == (1, [])
    assert first.deadline == clock.now + timedelta(days=2)
    clock.run(DAY)
    assert "your turn" in eve.inbox.one().headline
    assert (second.deadline, second.events("player_timed_out")) == (clock.now + timedelta(hours=1), [])


def test_a_turn_that_was_played_meanwhile_is_not_mailed(settings, clock, dee, ann):
    settings.MAIL_DAILY_LIMIT = 1
    SentMail.objects.create()
    match = rigged(dee, ann, clock=CLOCK | {"turn_seconds": 7 * DAY})
    clock.settle()
    match.play("2x3")
    clock.run(DAY)
    assert dee.inbox.new() == []


def test_a_mail_that_the_server_does_not_take_is_not_counted(settings, clock, dee, ann, monkeypatch):
    def fail(*arguments):
        raise email.ServerDown("Down.")

    settings.MAIL_DAILY_LIMIT = 1
    rigged(dee, ann, clock=CLOCK)
    with monkeypatch.context() as patch:
        patch.setattr(email, "send", fail)
        clock.settle()
    clock.run(60)
    assert len(dee.inbox.new()) == SentMail.objects.count() == 1


def restart_with_limit(settings, limit):
    settings.MAIL_DAILY_LIMIT = limit
    tasks._apply_limit_once.cache_clear()
    tasks.deliver("mail")


@pytest.mark.parametrize("limit", [0, 2])
def test_waiting_mail_goes_as_soon_as_the_limit_is_raised_or_removed(settings, clock, dee, ann, anyone, limit):
    settings.MAIL_DAILY_LIMIT = 1
    assert not anyone.get("/site")["mail_delayed"]
    SentMail.objects.create()
    rigged(dee, ann, clock=CLOCK)
    assert (dee.inbox.new(), anyone.get("/site")["mail_delayed"]) == ([], True)
    restart_with_limit(settings, limit)
    assert len(mail.outbox) == 1


def test_mail_from_before_the_limit_was_set_is_counted_once(settings, clock, dee, ann):
    for wait in (DAY, 1, 1):
        rigged(dee, ann, clock={"turn_seconds": 7 * DAY, "nudges": []})
        clock.settle()
        clock.run(wait)
    for _ in range(2):
        restart_with_limit(settings, 10)
        assert (len(mail.outbox), SentMail.objects.count()) == (3, 2)
