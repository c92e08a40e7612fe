"""Mails share an SMTP connection, and a server may end it at any time."""

import smtplib
import socket
from unittest.mock import Mock

import pytest

from perudo_api.outbox import smtp_pool, tasks
from perudo_api.outbox.models import Lane, Notification
from tests.support.match import rigged

DEE = "dee@example.org"


@pytest.fixture
def sessions(server, monkeypatch):
    """The server's end of each connection that has begun a mail. `sessions[0].refusal` answers its next ones."""
    monkeypatch.setattr(smtp_pool, "IDLE_SECONDS", 600)
    seen = []

    async def handle_mail(smtp, session, envelope, address, options):
        seen.extend({smtp} - set(seen))
        if refusal := getattr(smtp, "refusal", None):
            return await server._refuse(smtp, refusal)
        envelope.mail_from = address
        return "250 OK"

    async def handle_rcpt(smtp, *arguments, usual=server.handle_RCPT):
        return getattr(smtp, "recipient_refusal", None) or await usual(smtp, *arguments)

    server.handle_MAIL = handle_mail
    server.handle_RCPT = lambda smtp, session, envelope, to, options: handle_rcpt(smtp, session, envelope, to, options)
    return seen


@pytest.fixture
def send(clock, dee, ann):
    def send():
        match = rigged(dee, ann)
        clock.run()
        return Notification.objects.values_list("fate", "attempts").get(topic=match.id)

    return send


def test_mails_share_a_connection_until_it_has_been_idle(clock, server, sessions, send, monkeypatch):
    assert [send(), send(), send()] == [("sent", 1)] * 3
    assert (len(server.to(DEE)), len(sessions)) == (3, 1)
    monkeypatch.setattr(smtp_pool, "IDLE_SECONDS", 0)
    kept = smtp_pool._idle[-1][1]
    tasks.poll()
    assert (kept.connection, send(), len(sessions)) == (None, ("sent", 1), 2)


@pytest.mark.parametrize(
    "end",
    [
        lambda session: session.transport.get_extra_info("socket").shutdown(socket.SHUT_RDWR),
        lambda session: setattr(session, "refusal", "drop"),
        lambda session: setattr(session, "refusal", "451 4.7.0 Too many messages in this session"),
        lambda session: setattr(session, "recipient_refusal", "421 4.7.0 Reconnect"),
    ],
    ids=["while idle", "at the next mail", "by refusing the sender", "by 421 for the recipient"],
)
def test_a_connection_that_the_server_ends_is_replaced_within_the_attempt(server, sessions, send, caplog, end):
    send()
    end(sessions[0])
    assert (send(), len(server.envelopes), len(sessions)) == (("sent", 1), 2, 2)
    assert (Lane.objects.get(name="mail").server_down, caplog.text) == (False, "")


def test_a_mail_that_the_server_may_have_is_not_repeated_within_the_attempt(server, sessions, send):
    send()
    server.refusals["DATA", DEE] = "drop"
    assert (send(), server.hangs) == (("pending", 1), 1)


def test_a_server_that_stops_after_a_mail_is_down(server, sessions, send):
    send()
    server.stop()
    assert (send(), Lane.objects.get(name="mail").server_down) == (("pending", 1), True)


def test_a_refused_password_is_logged_once_and_seldom_tried(server, send, clock, settings, monkeypatch, caplog):
    settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD = "club", "old"
    login = Mock(side_effect=smtplib.SMTPAuthenticationError(535, b"5.7.8 No"))
    monkeypatch.setattr(smtplib.SMTP, "login", login)
    for _ in range(5):
        send()
    for _ in range(15):
        clock.run(60)
    assert login.call_count == 9  # In each of the first seven minutes, and then after two and three more.
    login.side_effect = None
    monkeypatch.setattr("perudo_api.common.service_log.QUIET_SECONDS", 0)
    clock.run(360)
    assert len(server.to(DEE)) == 5
    assert [record.message for record in caplog.records if "mail" in record.message.lower()] == [
        "The mail server failed: Mail cannot be sent: SMTPAuthenticationError: 535 5.7.8 No",
        "The mail server works again.",
    ]
