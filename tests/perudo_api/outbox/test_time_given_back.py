"""A late turn notice stops the clock only if the delay was ours."""

from datetime import timedelta

import pytest

from games.clocks.sweep import sweep
from games.mail.inbound.receive import is_ours, receive
from perudo_api.outbox import delivery, queues
from tests.support.match import DAY, HOUR, rigged

DEE = "dee@example.org"
FORFEIT = {"turn_seconds": HOUR, "on_timeout": "forfeit", "nudges": []}


@pytest.fixture(autouse=True)
def short_timeout(settings):
    settings.EMAIL_TIMEOUT = 1


def send_one(lane):
    claim = queues.claim(lane)
    queues.release(claim, charge=delivery._attempt(claim.notification))


def turn_mail(player):
    return next(row for row in player.all("/me/notifications") if row["kind"] == "turn")


@pytest.mark.parametrize(
    ("stage", "refusal"),
    [
        (DEE, "450 4.2.0 Try later"),
        (DEE, "550 5.7.1 The host said: relaying denied for this sender"),
        (DEE, "421 Closing"),
        (DEE, "hang"),
        (("DATA", DEE), "554 Rejected"),
        (("DATA", DEE), "drop"),
    ],
)
def test_a_failure_for_one_recipient_does_not_stop_their_clock(clock, server, dee, ann, stage, refusal):
    server.refusals[stage] = refusal
    match = rigged(dee, ann, clock=FORFEIT)
    clock.run()
    clock.run(HOUR - 1)
    assert (match.view()["status"], turn_mail(dee)["attempts"], len(server.envelopes)) == ("active", 2, 1)
    server.refusals.clear()
    clock.skip(1)
    sweep()
    assert match.view()["winner"] == 1


@pytest.mark.parametrize(
    ("stage", "refusal"), [("RCPT", "451 4.3.0 Local error"), ("RCPT", "550 5.7.1 Relaying denied"), ("DATA", "drop")]
)
def test_the_same_failure_for_everyone_stops_the_clock(clock, server, dee, ann, stage, refusal):
    server.refusals[stage] = refusal
    match = rigged(dee, ann, clock=FORFEIT)
    clock.run()
    clock.run(2 * HOUR)
    server.refusals.clear()
    clock.run(60)
    assert (len(server.to(DEE)), match.deadline) == (1, clock.now + timedelta(hours=1))


def test_the_test_mail_goes_to_an_address_of_ours(clock, server, dee, ann):
    server.refusals[DEE] = "450 Try later"
    rigged(dee, ann)
    clock.run()
    [test] = server.envelopes
    assert (is_ours(*test.rcpt_tos), receive(test.content, test.rcpt_tos)) == (True, True)


def test_a_mail_that_one_address_keeps_failing_is_given_up(clock, server, dee, ann):
    server.refusals["DATA", DEE] = "554 Rejected"
    rigged(dee, ann, clock={"turn_seconds": 7 * DAY, "nudges": []})
    clock.run()
    clock.run(3 * DAY + 1)
    assert turn_mail(dee)["status"] == "failed"


def test_an_outage_after_the_recipients_own_failure_gives_back_only_the_outage(clock, server, dee, ann):
    server.refusals[DEE] = "450 Try later"
    match = rigged(dee, ann, clock=FORFEIT)
    clock.run()
    clock.run(HOUR / 2)
    server.stop()
    clock.run(60)
    clock.run(2 * HOUR)
    server.refusals.clear()
    server.start()
    clock.run(60)
    assert match.deadline == clock.now + timedelta(minutes=29)


def test_a_worker_that_stops_halfway_through_a_players_mail_costs_no_time(clock, server, dee, ann):
    rigged(dee, ann, clock=FORFEIT)
    clock.skip(1)
    match = rigged(dee, ann, clock=FORFEIT)
    send_one("mail")
    clock.skip(2 * HOUR, down=["outbox"])
    sweep()
    clock.settle()
    assert match.deadline == clock.now + timedelta(hours=1)


def test_mail_held_for_quiet_hours_earns_nothing_once_they_are_removed(clock, server, dee, ann):
    dee.ok("PATCH", "/me", {"quiet_hours": {"start": "11:00", "end": "18:00"}})
    match = rigged(dee, ann, clock=FORFEIT)
    clock.run(10)  # The outbox is late when it finds the quiet hours.
    clock.run(60)
    dee.ok("PATCH", "/me", {"quiet_hours": None})
    ends = clock.now + timedelta(hours=1)
    clock.run()
    clock.run(600)
    assert (len(server.to(DEE)), match.deadline) == (1, ends)


def test_a_wait_behind_the_players_own_webhooks_earns_nothing(clock, receiver, ann, bo):
    for number in range(3):
        ann.post("/me/endpoints", {"channel": "webhook", "url": f"{receiver.url}/{number}"})
    rigged(ann, bo)
    clock.skip(1)
    match = rigged(ann, bo, clock={"turn_seconds": 5, "on_timeout": "forfeit"})
    for _ in range(2):
        claim = queues.claim("webhook")
        clock.skip(2.7)
        queues.release(claim, charge=delivery._attempt(claim.notification))
    sweep()
    assert match.view()["winner"] == 1


def test_a_slow_player_earns_nothing_by_waiting_for_a_thread(clock, receiver, ann, bo, monkeypatch):
    monkeypatch.setattr(queues, "SLOW_SECONDS", 0)
    monkeypatch.setattr(queues, "SLOW_PERIOD_PER_SECOND", timedelta(days=1))
    monkeypatch.setattr(queues, "THREADS_FOR_SLOW_QUEUES", 0)
    ann.post("/me/endpoints", {"channel": "webhook", "url": receiver.url})
    rigged(ann, bo)
    clock.run()
    match = rigged(ann, bo, clock={"turn_seconds": 30, "on_timeout": "forfeit"})
    assert queues.claim("webhook") is None
    clock.skip(30)
    sweep()
    assert match.view()["winner"] == 1
