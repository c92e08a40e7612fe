"""The poller's own thread, against a real Dovecot."""

import threading
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from games.clocks.heartbeat import record_heartbeat
from games.mail.inbound import mailbox_poller
from games.models import Game, Heartbeat, MailboxFolder, Role
from perudo_api.common.mailbox.servers import Account, parse_imap_url
from tests.support.match import rigged
from tests.support.system import eventually

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def account(club, monkeypatch):
    monkeypatch.setattr(mailbox_poller, "STEP_SECONDS", 0.02)
    monkeypatch.setattr(mailbox_poller, "PASS_SECONDS", 3600)
    monkeypatch.setattr(mailbox_poller, "PASS_SECONDS_WITHOUT_IDLE", 3600)
    return Account(club.address, parse_imap_url(club.url("imap")), plus=True)


@contextmanager
def polling(account):
    poller = mailbox_poller.Poller(account)
    thread = threading.Thread(target=lambda: (poller.run(), connection.close()))
    thread.start()
    try:
        yield poller
    finally:
        poller.stop()
        thread.join()


def read_at():
    return Heartbeat.objects.get(role=Role.MAILBOX).at


@pytest.mark.parametrize("idles", [True, False])
def test_a_deadline_that_waits_has_the_mailbox_read_at_once(account, ann, bo, idles, monkeypatch):
    monkeypatch.setattr(mailbox_poller, "_OVERDUE", timedelta())
    if not idles:
        monkeypatch.setattr("imapclient.IMAPClient.has_capability", lambda _, name: name != "IDLE")
    rigged(ann, bo)
    with polling(account):
        eventually(lambda: MailboxFolder.objects.count() == 2)
        Game.objects.update(due_at=(deadline := timezone.now()))
        eventually(lambda: read_at() > deadline)


def test_a_lasting_failure_is_logged_once_and_records_no_heartbeat(account, club, caplog, monkeypatch):
    monkeypatch.setattr("perudo_api.common.service_log.QUIET_SECONDS", 0)
    record_heartbeat(Role.MAILBOX)
    before = read_at()
    with polling(replace(account, imap=replace(account.imap, folder="Games"))) as poller:
        eventually(lambda: poller._failures > 3)
        assert read_at() == before
        with club.client() as client:
            client.create_folder("Games")
        eventually(lambda: read_at() > before)
    said = [record.message for record in caplog.records if record.name == "perudo.services"]
    assert [message.partition(" cannot")[0] for message in said] == [
        "The mailbox failed: The mailbox's folder 'Games'",
        "The mailbox works again.",
    ]
