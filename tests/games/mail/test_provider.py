"""Sending, receiving and tracking through Anymail, against mocks of the providers on loopback."""

import json
import re
from urllib.parse import urlencode

import pytest

from accounts.models import User
from perudo_api.cli.operations.doctor import Level, checks
from perudo_api.common import environment
from perudo_api.outbox.mailboxes import BOUNCE_DAYS
from perudo_api.outbox.models import Lane
from tests.games.mail.providers import KEY, SECRET, Inbound, Mailgun, Mailjet, Postmark, answer, call
from tests.limits.caps import memory_under
from tests.support.match import DAY, rigged
from tests.support.paths import ROOT

PROVIDERS = [Postmark, Mailgun, Mailjet]
DEAD = "550 5.1.1 The email account that you tried to reach does not exist."


def only(*providers):
    return pytest.mark.parametrize("provider", providers, indirect=True)


@pytest.fixture(params=PROVIDERS)
def provider(request, settings, monkeypatch, dee):
    with request.param() as mock:
        monkeypatch.setenv("PERUDO_EMAIL_URL", f"anymail://{mock.name}?{mock.options}&api_url={mock.url}/")
        monkeypatch.setenv("PERUDO_MAIL_WEBHOOK_SECRET", SECRET)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for name, value in (environment.mail_backend() | {"MAIL_WEBHOOK_SECRET": SECRET}).items():
            setattr(settings, name, value)
        yield mock


@pytest.fixture
def start(clock, provider, dee, ann):
    def start_game():
        match = rigged(dee, ann, clock={"turn_seconds": 7 * DAY})
        clock.run()
        return match

    return start_game


def outcome(player):
    """The status of the latest notification, and whether mail has stopped."""
    return player.all("/me/notifications")[0]["status"], bool(player.get("/me")["email_bounce"])


def bids(match):
    return [(bid["quantity"], bid["face"]) for bid in match.view()["round"]["bids"]]


def test_the_docs_name_the_providers_that_are_tested():
    named = re.findall(r"anymail://(\w+)", (ROOT / "docs/mail-setup.md").read_text())
    assert set(named) == {provider.name for provider in PROVIDERS}


def test_a_mail_is_sent_with_its_headers_and_a_key_with_a_plus_sign(provider, start, dee):
    match = start()
    [mail] = provider.sent
    assert (mail.key, mail.to, outcome(dee)) == (KEY, dee.user.email, ("sent", False))
    assert match.id in mail.headers["references"]
    assert {"auto-submitted", "list-unsubscribe", "list-unsubscribe-post"} <= mail.headers.keys()
    assert "It is your turn" in mail.text


def test_a_mail_to_an_international_domain_is_sent_and_tracked(provider, start, dee):
    User.objects.filter(pk=dee.user.pk).update(email="dee@пример.рф", email_key="dee@пример.рф")
    start()
    assert [mail.to for mail in provider.sent] == ["dee@xn--e1afmkfd.xn--p1ai"]
    assert (provider.report("hard", DEAD), outcome(dee)) == (200, ("bounced", True))


def test_a_refusal_of_all_mail_is_logged_with_its_reason_and_loses_nothing(provider, start, clock, dee, caplog):
    provider.refusal = provider.unverified_sender
    start()
    assert (outcome(dee), Lane.objects.get(name="mail").server_down) == (("pending", False), True)
    assert re.search("Mail cannot be sent: .*The sender …@x.org is not confirmed", caplog.text)
    provider.refusal = None
    clock.run(60)
    assert outcome(dee) == ("sent", False)


def test_a_refusal_of_one_mail_is_logged_and_is_no_outage(provider, start, dee, caplog):
    provider.answers.append(provider.unverified_sender)
    start()
    assert (outcome(dee), Lane.objects.get(name="mail").server_down) == (("pending", False), False)
    assert re.search("was not taken: .*is not confirmed", caplog.text)


@only(Mailjet)
def test_a_header_that_a_provider_refuses_is_our_outage(start, dee, monkeypatch):
    monkeypatch.setattr("perudo_api.outbox.email._REFUSED_HEADERS", {})
    start()
    assert (outcome(dee), Lane.objects.get(name="mail").server_down) == (("pending", False), True)


@only(Postmark)
@pytest.mark.parametrize("sender", ["Perudo", "Perudo, Inc <perudo@example.org>", "perudo@"])
def test_a_bad_sender_stops_nobodys_mail_and_the_doctor_finds_it(start, dee, settings, sender):
    def doctor_objects():
        findings = checks.check_mail(with_database=False)
        return any(finding.level == Level.FAIL and "PERUDO_MAIL_FROM" in finding.fix for finding in findings)

    assert not doctor_objects()
    settings.DEFAULT_FROM_EMAIL = sender
    start()
    assert (outcome(dee), Lane.objects.get(name="mail").server_down) == (("pending", False), True)
    assert doctor_objects()


@only(Postmark)
def test_an_address_that_the_provider_has_deactivated(provider, start, dee):
    message = f"Found inactive addresses: {dee.user.email}. Inactive recipients have bounced."
    provider.answers.append(answer(422, {"ErrorCode": 406, "Message": message}))
    start()
    assert outcome(dee) == ("bounced", True)


def test_a_reply_with_odd_headers_and_an_empty_attachment_is_played_once(provider, start):
    match = start()
    headers = [("Message-ID", "<>"), ("References", "<a@b>\r\n <c@d>"), ("Cc", "a@"), *[("Subject", "Re: ход")] * 2]
    mail = Inbound(provider.sent[0].reply_to, "три четверки", headers=headers, attachments=[("text/plain", b"")])
    assert [provider.receive(mail) for _ in range(2)] == [200, 200]
    assert bids(match) == [(3, 4)]


def test_a_forwarded_reply_is_found_by_its_to_header(provider, start, caplog):
    match = start()
    mail = Inbound("0123abcd@inbound.example.net", "3x4")
    assert (provider.receive(mail), bids(match)) == (200, [])
    assert "for no address of ours" in caplog.text
    mail.headers = [("To", provider.sent[0].reply_to)]
    assert (provider.receive(mail), bids(match)) == (200, [(3, 4)])


def test_mail_with_a_null_sender_is_automatic(provider, start, clock):
    match = start()
    assert provider.receive(Inbound(provider.sent[0].reply_to, "3x4", null_sender=True)) == 200
    clock.run()
    assert (bids(match), len(provider.sent)) == ([], 1)


def test_a_delivery_report_that_comes_as_an_attachment(provider, start, dee):
    start()
    report = f"Reporting-MTA: dns; mx\n\nFinal-Recipient: rfc822; {dee.user.email}\nAction: failed\nStatus: 5.1.1\n"
    attachments = [("message/delivery-status", report.encode()), ("message/rfc822", b"Subject: a\n\nb")]
    assert provider.receive(Inbound(provider.sent[0].reply_to, "Sorry.", attachments=attachments)) == 200
    assert dee.get("/me")["email_bounce"]


@only(Postmark, Mailgun)
def test_a_raw_reply(provider, start):
    match = start()
    raw = "From: dee@example.org\r\nMessage-ID: <>\r\nSubject: a\r\n b\r\n\r\nтри четверки"
    assert (provider.receive_raw(provider.sent[0].reply_to, raw), bids(match)) == (200, [(3, 4)])


@only(Postmark)
def test_a_reply_needs_the_secret_and_has_a_limit(provider, start, settings):
    match = start()
    address = provider.sent[0].reply_to
    assert call("postmark/inbound", provider.fields(Inbound(address, "3x4")), secret="mail:wrong") == 401
    assert provider.receive(Inbound(address, "x" * (settings.MAX_MAIL_BYTES + 1))) == 413
    assert bids(match) == []


@only(Postmark)
@pytest.mark.parametrize("way", ["fields", "attachment", "raw", "form"])
def test_a_mail_of_empty_lines_takes_memory_near_its_size(provider, start, settings, way):
    match, lines = start(), "\n" * 3 * 2**20
    mail = Inbound(provider.sent[0].reply_to, "три четверки")
    raw = f"From: dee@example.org\n\nтри четверки\n\n> Your turn{lines}".replace("\n\n\n", "\n>\n")
    path, kind = "postmark/inbound", "application/json"
    if way == "fields":
        mail.text += f"\n\n-----Original Message-----{lines}"
    elif way == "attachment":
        mail.attachments = [("text/plain", lines.encode())]
    sent = json.dumps(provider.fields(mail) | ({"RawEmail": raw} if way == "raw" else {}))
    if way == "form":
        settings.ANYMAIL = settings.ANYMAIL | {"MAILGUN_WEBHOOK_SIGNING_KEY": KEY}
        path, kind = "mailgun/inbound_mime", "application/x-www-form-urlencoded"
        sent = urlencode(Mailgun.signed | {"recipient": mail.recipient, "body-mime": raw})
    call(path, {})  # Anymail is imported on the first call.
    with memory_under(10 * len(sent)):  # This includes the test client's copies.
        assert call(path, sent, content_type=kind) == 200
    assert match.view()["turn"] == 1


def test_with_no_secret_there_are_no_webhooks(db):
    assert call("postmark/inbound", {}, secret="") == 401


@pytest.mark.parametrize(
    ("kind", "reply", "status", "stops"),
    [
        ("delivered", "250 OK", "delivered", False),
        ("delayed", "450 Greylisted", "sent", False),
        ("soft", "552 5.2.2 Mailbox full", "bounced", False),
        ("soft", "", "bounced", False),
        ("hard", "550 5.7.1 Your server is on our block list", "bounced", False),
        ("hard", DEAD, "bounced", True),
        ("complaint", "", "bounced", True),
    ],
)
def test_a_player_sees_whether_it_arrived(provider, start, dee, kind, reply, status, stops):
    start()
    assert (provider.report(kind, reply), outcome(dee)) == (200, (status, stops))


@only(Postmark, Mailjet)
def test_without_the_servers_reply_the_providers_word_is_taken(provider, start, dee):
    start()
    assert (provider.report("hard"), outcome(dee)) == (200, ("bounced", True))


@only(Postmark)
def test_a_delivery_restarts_the_count_of_days_with_bounces(provider, start, clock, dee):
    for kind in [*["soft"] * (BOUNCE_DAYS - 1), "delivered", *["soft"] * BOUNCE_DAYS]:
        assert not dee.get("/me")["email_bounce"]
        match = start()
        provider.report(kind)
        match.play("1x2")
        clock.run(DAY)
    assert dee.get("/me")["email_bounce"]


@pytest.mark.parametrize(
    ("url", "port", "starttls", "tls"),
    [
        ("smtp://h", 25, False, False),
        ("smtp+tls://a%40b:p%2F@h", 587, True, False),
        ("smtps://h", 465, False, True),
        ("SMTPS://h:587", 587, True, False),
    ],
)
def test_smtp_urls(monkeypatch, url, port, starttls, tls):
    monkeypatch.setenv("PERUDO_EMAIL_URL", url)
    found = environment.mail_backend()
    assert (found["EMAIL_PORT"], found["EMAIL_USE_TLS"], found["EMAIL_USE_SSL"]) == (port, starttls, tls)
    assert (found["EMAIL_HOST_USER"], found["EMAIL_HOST_PASSWORD"]) == (("a@b", "p/") if "@" in url else ("", ""))


@only(Postmark)
@pytest.mark.parametrize("body", ["{", "[]", {"FromFull": {"Email": "a@"}}, {"Subject": "two\nlines"}])
def test_a_malformed_request_is_not_a_server_error(provider, body):
    assert call("postmark/inbound", body) in (200, 400)
