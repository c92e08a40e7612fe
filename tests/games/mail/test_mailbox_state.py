"""The settings of a mailbox, and what the operator is shown of it."""

import smtplib

import pytest
from django.core.exceptions import ImproperlyConfigured

from games.admin.front_page import _mail_figures
from games.clocks.heartbeat import record_heartbeat, retire
from games.models import Role
from perudo_api.cli.operations.doctor.checks import _mail_traffic
from perudo_api.common.environment import mail_account
from perudo_api.common.mailbox.servers import Account, parse_imap_url
from perudo_api.outbox import mail_errors
from perudo_api.outbox.models import SentMail
from tests.support.match import DAY, HOUR, rigged

URLS = {"PERUDO_IMAP_URL": "imaps://mail.test", "PERUDO_EMAIL_URL": "smtps://Club@mail.test:pw@mail.test"}


@pytest.fixture
def account_of(monkeypatch):
    def read(**settings):
        for name, value in (URLS | settings).items():
            monkeypatch.setenv(name, value)
        return mail_account()

    return read


def test_the_address_is_the_name_that_signs_in_unless_a_sender_is_set(account_of):
    assert account_of(PERUDO_IMAP_URL="") is None
    assert (account_of().address, account_of().plus) == ("club@mail.test", True)
    other = account_of(PERUDO_MAIL_FROM="Dice <dice@mail.test>", PERUDO_MAIL_PLUS="off")
    assert (other.address, other.plus) == ("dice@mail.test", False)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"PERUDO_EMAIL_URL": ""}, "same account's SMTP"),
        ({"PERUDO_EMAIL_URL": "anymail://postmark"}, "same account's SMTP"),
        ({"PERUDO_EMAIL_URL": "smtps://club:pw@mail.test"}, "set PERUDO_MAIL_FROM"),
        ({"PERUDO_IMAP_URL": "mail.test"}, "begins with imaps://"),
        ({"PERUDO_MAIL_FROM": f"{'a' * 37}@mail.test"}, "PERUDO_MAIL_PLUS=off"),
    ],
)
def test_a_bad_setting_is_explained(account_of, settings, said):
    with pytest.raises(ImproperlyConfigured, match=said):
        account_of(**settings)


def test_the_doctor_and_the_dashboard_show_an_unread_mailbox_and_a_used_limit(account_of, settings, clock, dee, ann):
    assert list(_mail_figures()) == []
    settings.MAIL_ACCOUNT, settings.MAIL_DAILY_LIMIT = account_of(), 1
    record_heartbeat(Role.MAILBOX)
    assert "The mailbox was last read 0 s ago" in str(list(_mail_traffic()))
    SentMail.objects.create()
    rigged(dee, ann)
    clock.skip(100, down=[Role.MAILBOX])
    clock.settle()
    assert [(figure["value"], figure["alarm"]) for figure in _mail_figures()] == [(100, True), (1, True), (1, True)]
    findings = str(list(_mail_traffic()))
    assert "has not been read for 100 s" in findings
    assert "daily limit: 1" in findings


def test_an_unread_mailbox_stops_a_clock_for_a_month_and_no_longer(clock, settings, dee, ann):
    settings.MAIL_ACCOUNT = Account("club@mail.test", parse_imap_url("imaps://club:secret@mail.test"), plus=True)
    match = rigged(dee, ann, clock={"turn_seconds": DAY, "nudges": []})
    clock.settle()
    record_heartbeat(Role.MAILBOX)
    for days, timeouts in ((3, 0), (27, 0), (2, 1)):
        clock.skip(days * DAY, down=[Role.MAILBOX])
        clock.settle()
        assert len(match.events("player_timed_out")) == timeouts


def test_a_listener_that_is_retired_stops_clocks_only_until_then(clock, dee, ann):
    match = rigged(dee, ann, clock={"turn_seconds": DAY, "nudges": []})
    clock.settle()
    deadline = match.deadline
    clock.skip(HOUR, down=[Role.LISTENER])
    retire(Role.LISTENER)
    clock.skip(HOUR, down=[Role.LISTENER])
    clock.settle()
    assert (match.deadline - deadline).total_seconds() == HOUR


def test_a_secret_that_a_mail_server_quotes_is_neither_stored_nor_logged():
    error = smtplib.SMTPDataError(550, f"<play-{'7' * 22}.{'a' * 32}@mail.test> is spam".encode())
    assert "777" not in mail_errors.reply(error)[1] + mail_errors.describe(error)
