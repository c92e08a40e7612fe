"""Delivery to a real SMTP server, which may be down or refuse."""

from datetime import timedelta

import pytest
from django.db import OperationalError

from games.mail.inbound.receive import receive
from games.models import Role
from perudo_api.outbox import delivery, queues
from perudo_api.outbox.models import Notification
from tests.support.match import DAY, HOUR, rigged

DEE = "dee@example.org"


def statuses(player):
    return [notification["status"] for notification in player.all("/me/notifications")]


def report(status):
    return (
        "From: daemon@example.org\nContent-Type: multipart/report; report-type=delivery-status; boundary=b\n\n"
        "--b\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; mx\n\n"
        f"Final-Recipient: rfc822; {DEE}\nAction: failed\nStatus: {status}\n\n--b--\n"
    ).encode()


def test_a_server_that_is_down_loses_nothing_and_costs_the_player_no_time(clock, server, dee, ann):
    server.stop()
    match = rigged(dee, ann, clock={"turn_seconds": HOUR, "on_timeout": "forfeit"})
    for _ in range(10):
        clock.run(HOUR / 2)
    assert (statuses(dee), match.events("player_nudged", "player_timed_out")) == (["pending"], [])
    server.start()
    clock.run(60)
    [mail] = server.to(DEE)
    assert (statuses(dee), match.deadline) == (["sent"], clock.now + timedelta(hours=1))
    assert "Monday, 4 January, 18:01" in mail.text
    assert {stop["reason"] for stop in dee.all(f"{match.path}/clock")[0]["stops"]} == {"notification_outage"}


def test_past_a_day_the_game_goes_on_and_only_what_is_current_is_sent(clock, server, dee, ann):
    server.stop()
    match = rigged(dee, ann, clock={"turn_seconds": HOUR, "nudges": [0.2, 0.5, 0.7]})
    clock.run(DAY)
    for _ in range(3):
        clock.run(HOUR / 4)
    server.start()
    clock.run(60)
    assert sorted(mail.headline for mail in server.to(DEE)) == ["A reminder: it is still your turn", "It is your turn"]
    clock.run(HOUR / 4)
    assert len(match.events("player_timed_out")) == 1


def test_quiet_hours_do_not_cancel_the_time_credited_for_an_outage(clock, server, dee, ann):
    server.stop()
    dee.ok("PATCH", "/me", {"quiet_hours": {"start": "15:00", "end": "18:00"}})
    match = rigged(dee, ann, clock={"turn_seconds": HOUR, "on_timeout": "forfeit"})
    for _ in range(4):
        clock.run(HOUR)
    server.start()
    clock.run(2 * HOUR)
    assert (len(server.to(DEE)), match.deadline) == (1, clock.now + timedelta(hours=1))


def test_attempts_back_off(clock, server, dee, ann):
    server.refusals[DEE] = "450 4.2.0 Greylisted"
    rigged(dee, ann)
    for _ in range(16):
        clock.run(1)
    [notification] = dee.all("/me/notifications")
    assert (notification["attempts"], notification["detail"]) == (4, "The mail server said: 450 4.2.0 Greylisted")


@pytest.mark.parametrize(
    ("refusal", "status"),
    [
        ("550 5.1.1 No such user", "bounced"),
        ("550 No such user", "bounced"),
        ("552 5.2.2 Mailbox full", "pending"),
        ("550 Sender verify failed: no such user", "pending"),
        ("550 Administrative prohibition", "pending"),
        ("550 5.7.1 Relaying denied", "pending"),
        ("550 relay not permitted", "pending"),
    ],
)
def test_only_a_bad_address_stops_mail(clock, server, dee, ann, refusal, status):
    server.refusals[DEE] = refusal
    rigged(dee, ann)
    clock.run()
    assert (statuses(dee), bool(dee.get("/me")["email_bounce"])) == ([status], status == "bounced")


@pytest.mark.parametrize(("status", "stops"), [("5.1.1", True), ("5.2.2", False)])
def test_a_bounce_that_comes_later(clock, server, dee, ann, anyone, status, stops):
    rigged(dee, ann)
    clock.run()
    assert receive(report(status), [server.envelopes[0].mail_from], null_sender=True)
    assert (statuses(dee), bool(dee.get("/me")["email_bounce"])) == (["bounced"], stops)
    rigged(dee, ann)
    clock.run()
    assert len(server.to(DEE)) == 2 - stops
    dee.post("/email/verifications")
    clock.run()
    anyone.post("/email/verify", {"token": server.to(DEE)[-1].link("verify").rpartition("/")[2]})
    assert dee.get("/me")["email_bounce"] is None


def test_a_worker_that_crashes_after_sending_repeats_the_mail_and_both_copies_work(
    clock, server, dee, ann, monkeypatch
):
    def crash(*arguments):
        raise OperationalError

    match = rigged(dee, ann)
    with monkeypatch.context() as patch:
        patch.setattr(delivery, "_record", crash)
        with pytest.raises(OperationalError):
            delivery.deliver("mail")
    clock.run(queues.LEASE.total_seconds())
    first, second = server.to(DEE)
    assert first.headers["Message-ID"] == second.headers["Message-ID"]
    receive(first.reply("1x2"), [first.reply_to])
    assert match.view()["turn"] == 1


def test_a_worker_that_fails_after_its_lease_expired_does_not_overwrite_a_success(clock, server, dee, ann):
    match = rigged(dee, ann)
    stalled = queues.claim("mail")
    clock.run(queues.LEASE.total_seconds())
    deadline = match.deadline
    server.stop()
    delivery._attempt(stalled.notification)
    queues.release(stalled, charge=False)
    clock.run(HOUR)
    assert (len(server.to(DEE)), Notification.objects.get(pk=stalled.notification.pk).finished_at < clock.now) == (
        1,
        True,
    )
    assert match.deadline == deadline


def test_a_relay_that_rejects_our_message_loses_nothing(clock, server, dee, ann):
    server.refusals["DATA"] = "554 Message rejected: Email address is not verified"
    match = rigged(dee, ann, clock={"turn_seconds": HOUR})
    clock.run(2 * HOUR)
    server.refusals.clear()
    clock.run(60)
    assert (len(server.to(DEE)), match.deadline) == (1, clock.now + timedelta(hours=1))


def test_while_the_listener_is_down_only_players_by_mail_get_time_back(clock, dee, ann):
    by_mail, by_app = (rigged(*players, clock={"turn_seconds": HOUR}) for players in ((dee, ann), (ann, dee)))
    clock.run()
    clock.outage(HOUR, Role.LISTENER)
    assert (by_mail.deadline, len(by_app.events("player_timed_out"))) == (clock.now + timedelta(hours=1), 1)
