"""When bounces stop mail to an address, and how its owner is told."""

import pytest

from accounts.models import User
from games.mail.inbound.receive import receive
from perudo_api.outbox.mailboxes import BOUNCE_DAYS, BOUNCE_MEMORY, clear_bounce, stop_mail_to
from perudo_api.outbox.models import Lane
from tests.perudo_api.outbox.push.mocks import loopback_only  # noqa: F401
from tests.perudo_api.outbox.test_endpoints import subscribe
from tests.support.match import DAY, HOUR, rigged

DEE = "dee@example.org"
FULL, DEAD = "552 Mailbox full", "550 No such user"


def bounce(reason, address=DEE):
    return f"From: MAILER-DAEMON@example.org\nSubject: failure notice\n\n<{address}>:\n{reason}\n".encode()


def stopped(player):
    return bool(player.get("/me")["email_bounce"])


@pytest.fixture
def turn_mail(clock, server, dee, ann):
    """Sends Dee a turn mail, and returns its return address."""

    def send():
        match = rigged(dee, ann, clock={"turn_seconds": 7 * DAY})
        clock.run()
        match.play("resign", ann)
        return server.envelopes[-1].mail_from

    return send


def test_bounces_on_several_days_stop_mail(clock, dee, turn_mail):
    for _ in range(BOUNCE_DAYS):
        assert not stopped(dee)
        receive(bounce(FULL), [turn_mail()])
        clock.run(DAY)
    assert f"on {BOUNCE_DAYS} days" in dee.get("/me")["email_bounce"]["detail"]


def test_many_bounces_on_one_day_and_repeats_of_one_bounce_count_once(clock, dee, turn_mail):
    for _ in range(BOUNCE_DAYS):
        receive(bounce(FULL), [address := turn_mail()])
    for _ in range(BOUNCE_DAYS):
        clock.run(DAY)
        receive(bounce(FULL), [address])
    assert not stopped(dee)


@pytest.mark.parametrize("between", ["a reply", "a long gap"])
def test_the_count_starts_again(clock, server, dee, turn_mail, between):
    for _ in range(BOUNCE_DAYS - 1):
        clock.run(DAY)
        receive(bounce(FULL), [turn_mail()])
    if between == "a reply":
        mail = server.to(DEE)[-1]
        receive(mail.reply("status"), [mail.reply_to])
    clock.run(DAY if between == "a reply" else BOUNCE_MEMORY.total_seconds() + DAY)
    receive(bounce(FULL), [turn_mail()])
    assert not stopped(dee)


def test_an_international_domain_is_written_and_bounces_in_punycode(server, dee, turn_mail):
    User.objects.filter(pk=dee.user.pk).update(email="dee@пример.рф", email_key="dee@пример.рф")
    turn_mail()
    [mail] = server.to(written := "dee@xn--e1afmkfd.xn--p1ai")
    receive(bounce(DEAD, "other@example.org"), [mail.reply_to])
    assert not stopped(dee)
    receive(bounce(DEAD, written), [mail.reply_to])
    assert stopped(dee)


@pytest.mark.usefixtures("loopback_only")
def test_the_player_is_told_once_by_push_and_webhook(clock, receiver, dee):
    dee.post("/me/endpoints", {"channel": "webhook", "url": f"{receiver.url}/hook"})
    subscribe(dee, receiver)
    assert dee.send("PATCH", "/me/preferences", {"mail_stopped": {"push": False}}).status == 400
    for _ in range(2):
        stop_mail_to(DEE, "It bounced.")
    clock.run()
    told = [(row["kind"], row["channel"], row["status"]) for row in dee.all("/me/notifications")]
    assert sorted(told) == [("mail_stopped", "webhook", "sent"), ("mail_stopped", "webpush", "sent")]
    [hook] = [request.json() for request in receiver.requests if request.path == "/hook"]
    assert (hook["type"], hook["data"]["page"]) == ("mail_stopped", "http://127.0.0.1:8000/settings")


def test_a_stop_that_ends_in_quiet_hours_is_not_pushed(clock, receiver, dee):
    subscribe(dee, receiver)
    dee.ok("PATCH", "/me", {"quiet_hours": {"start": "11:00", "end": "15:00"}})
    stop_mail_to(DEE, "It bounced.")
    clock.run()
    clear_bounce(DEE)
    clock.run(4 * HOUR)
    assert ([row["status"] for row in dee.all("/me/notifications")], receiver.requests) == (["dropped"], [])


@pytest.mark.parametrize(
    ("refusal", "ours"),
    [
        ("504 5.5.2 <web-1>: Helo command rejected: need fully-qualified hostname", True),
        ("554 5.7.1 <unknown[192.0.2.1]>: Client host rejected: Access denied", True),
        (f"550 5.1.1 <{DEE}>: Recipient address rejected: mx said: Helo command rejected", False),
    ],
)
def test_a_refusal_of_our_greeting_is_our_outage_and_every_refusal_is_logged(
    server, dee, turn_mail, caplog, refusal, ours
):
    turn_mail()
    server.refusals[DEE] = refusal
    turn_mail()
    assert (Lane.objects.get(name="mail").server_down, stopped(dee)) == (ours, False)
    assert ("rejected" in caplog.text, DEE in caplog.text) == (True, False)
