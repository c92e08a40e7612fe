"""A provider through Anymail, against a mock of Postmark on loopback."""

import base64
import hmac
import json
from urllib.parse import urlencode

import pytest

from perudo_api.common import environment
from tests.limits.caps import memory_under
from tests.perudo_api.outbox.push.mocks import Answer, Receiver
from tests.support.match import rigged

SECRET = "mail:a secret of some length"


@pytest.fixture
def postmark(settings, monkeypatch, dee):
    with Receiver() as receiver:
        monkeypatch.setenv("PERUDO_EMAIL_URL", f"anymail://postmark?server_token=t0ken&api_url={receiver.url}/")
        monkeypatch.setenv("PERUDO_MAIL_WEBHOOK_SECRET", SECRET)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for name, value in (environment.mail_backend() | {"MAIL_WEBHOOK_SECRET": SECRET}).items():
            setattr(settings, name, value)
        yield receiver


@pytest.fixture
def match(clock, postmark, dee, ann):
    accepted = {"To": dee.user.email, "MessageID": "m1", "ErrorCode": 0, "Message": "OK"}
    postmark.answers.append(Answer(200, {}, json.dumps(accepted).encode()))
    match = rigged(dee, ann)
    clock.run()
    return match


def call(client, hook, body, secret=SECRET):
    headers = {"Authorization": "Basic " + base64.b64encode(secret.encode()).decode()}
    return client.post(f"/anymail/postmark/{hook}/", body, "application/json", headers=headers).status_code


def reply(postmark, words):
    address = postmark.requests[0].json()["ReplyTo"].partition("<")[2].rstrip(">")
    return {
        "FromFull": {"Email": "dee@example.org"},
        "OriginalRecipient": address,
        "TextBody": words,
        "MessageID": "r1",
    }


def test_a_reply_comes_by_webhook_and_only_with_the_secret(postmark, match, client, settings):
    assert postmark.requests[0].headers["x-postmark-server-token"] == "t0ken"
    assert call(client, "inbound", reply(postmark, "три четверки"), secret="mail:wrong") == 401
    assert call(client, "inbound", reply(postmark, "x" * (settings.MAX_MAIL_BYTES + 1))) == 413
    assert match.view()["turn"] == 0
    assert [call(client, "inbound", reply(postmark, "три четверки")) for _ in range(2)] == [200, 200]
    assert [(bid["quantity"], bid["face"]) for bid in match.view()["round"]["bids"]] == [(3, 4)]


@pytest.mark.parametrize("way", ["fields", "attachment", "raw", "form"])
def test_a_mail_of_empty_lines_takes_memory_near_its_size(postmark, match, client, settings, way):
    lines, body = "\n" * 3 * 2**20, reply(postmark, "три четверки")
    raw = f"From: dee@example.org\n\nтри четверки\n\n> Your turn{lines}".replace("\n\n\n", "\n>\n")
    provider, kind = "postmark", "application/json"
    if way == "fields":
        body["TextBody"] += f"\n-- {lines}"
    elif way == "attachment":
        content = base64.b64encode(lines.encode()).decode()
        body["Attachments"] = [{"Name": "a.txt", "ContentType": "text/plain", "Content": content}]
    elif way == "raw":
        body["RawEmail"] = raw
    sent = json.dumps(body)
    if way == "form":
        settings.ANYMAIL = settings.ANYMAIL | {"MAILGUN_WEBHOOK_SIGNING_KEY": "key"}
        signed = {"timestamp": "1", "token": "t", "signature": hmac.new(b"key", b"1t", "sha256").hexdigest()}
        provider, kind = "mailgun", "application/x-www-form-urlencoded"
        sent = urlencode(signed | {"recipient": body["OriginalRecipient"], "body-mime": raw})
    headers = {"Authorization": "Basic " + base64.b64encode(SECRET.encode()).decode()}
    client.post(f"/anymail/{provider}/inbound/", headers=headers)  # Anymail is imported on the first call.
    with memory_under(10 * len(sent)):  # This includes the test client's copies.
        assert client.post(f"/anymail/{provider}/inbound/", sent, kind, headers=headers).status_code == 200
    assert match.view()["turn"] == 1


def test_with_no_secret_there_are_no_webhooks(db, client):
    assert call(client, "inbound", {}, secret="") == 401


@pytest.mark.parametrize(
    ("event", "fate", "stops"),
    [
        ({"RecordType": "Delivery"}, "delivered", False),
        ({"RecordType": "Bounce", "Type": "HardBounce"}, "bounced", True),
        ({"RecordType": "Bounce", "Type": "Transient"}, "sent", False),
    ],
)
def test_a_player_sees_whether_it_arrived(match, dee, client, event, fate, stops):
    assert call(client, "tracking", {"MessageID": "m1", "Email": dee.user.email} | event) == 200
    assert (dee.all("/me/notifications")[0]["status"], bool(dee.get("/me")["email_bounce"])) == (fate, stops)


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


@pytest.mark.parametrize("body", ["{", "[]", {"FromFull": {"Email": "a@"}}, {"Subject": "two\nlines"}])
def test_a_malformed_request_is_not_a_server_error(postmark, client, body):
    assert call(client, "inbound", body) in (200, 400)
