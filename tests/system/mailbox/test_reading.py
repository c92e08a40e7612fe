"""Passes over a real Dovecot mailbox, under the fake clock."""

import imaplib
import re
import threading
from dataclasses import replace
from datetime import timedelta
from email.utils import format_datetime
from html import unescape
from urllib.parse import unquote

import pytest
import time_machine
from django.db import OperationalError, connection
from django.utils import timezone

from games.clocks.sweep import sweep
from games.mail.inbound import mailbox_reading
from games.mail.inbound.mailbox_reading import read_mailbox
from games.models import Heartbeat, InboundMail, MailboxFolder, Role, StoredMove
from perudo_api.common.mailbox.connecting import imap_session
from perudo_api.common.mailbox.servers import Account, parse_imap_url, plus_address
from perudo_api.outbox.mailboxes import clear_bounce, mailbox
from tests.support.clock import Clock
from tests.support.mail import new_mail
from tests.support.match import DAY, HOUR, rigged
from tests.support.provider import JUNK

MARKED = {"\\Seen", "Perudo"}


class Site:
    def __init__(self, club, clock, settings):
        self.club, self.clock, self.settings = club, clock, settings
        settings.MAIL_ACCOUNT = Account(club.address, parse_imap_url(club.url("imap")), plus=True)
        settings.DEFAULT_FROM_EMAIL = settings.CONTACT_ADDRESS = club.address
        self.read()

    def lose_plus_addresses(self):
        self.settings.MAIL_ACCOUNT = replace(self.settings.MAIL_ACCOUNT, plus=False)

    def put(self, raw, late=0, **options):
        self.club.put(raw, received=self.clock.now + timedelta(seconds=late), **options)

    def read(self):
        with imap_session(self.settings.MAIL_ACCOUNT.imap) as client:
            read_mailbox(client, self.settings.MAIL_ACCOUNT)

    def flags(self, folder="INBOX"):
        return [flags for _, flags in self.club.contents(folder)]

    def unread_for(self, seconds):
        self.clock.skip(seconds, down=[Role.MAILBOX])
        sweep()


@pytest.fixture
def clock(db):
    """It runs in the past, since Dovecot dates no mail in its future."""
    with time_machine.travel(timezone.now().replace(microsecond=0) - timedelta(days=5), tick=False) as traveller:
        yield Clock(traveller)


@pytest.fixture
def site(club, clock, settings):
    return Site(club, clock, settings)


def game(dee, ann, **clock):
    """It is dee's turn."""
    return rigged(dee, ann, clock={"turn_seconds": HOUR, "nudges": [], "on_timeout": "lose_die"} | clock)


def bids(match):
    return StoredMove.objects.filter(game=match.id, source="player").count()


def test_replies_are_played_and_marked_and_the_owners_mail_is_left_alone(site, club, dee, ann, bo, cy):
    matches = [game(dee, other) for other in (ann, bo, cy)]
    first, second, third = mails = dee.inbox.new()
    assert re.fullmatch(r"club\w+\+play-\w{22}@inbox\.test", first.reply_to)
    assert "play-" not in first.headers["Message-ID"]
    owners = [
        new_mail(dee.inbox.address, club.address, "2x3"),
        new_mail("shop@example.org", plus_address(club.address, "shop"), "help"),
        new_mail(dee.inbox.address, club.address, "2x3", Subject="Fwd: look", In_Reply_To=first.headers["Message-ID"]),
        new_mail("MAILER-DAEMON@inbox.test", club.address, f"Undelivered.\n\nMessage-ID: <{'a' * 32}@inbox.test>"),
        b"\xff\xfe not a mail\r\n",
        first.raw,  # Some providers file a copy of what is sent.
    ]
    for raw in owners:
        site.put(raw)
    site.put(first.reply("2x3"))
    site.put(second.reply("2x3"), flags=["\\Seen"])
    site.put(third.reply("2x3"), folder=JUNK)
    site.put(new_mail("spam@example.org", plus_address(club.address, "play"), "help"), folder=JUNK)
    site.read()
    assert [bids(match) for match in matches] == [1, 1, 1]
    assert site.flags() == [set()] * len(owners) + [MARKED] * 2
    assert site.flags(JUNK) == [MARKED, set()]
    assert InboundMail.objects.count() == len(mails)
    assert dee.inbox.new() == []


def test_without_plus_addresses_the_secret_is_in_the_message_id_and_in_a_buttons_subject(site, club, dee, ann, bo):
    site.lose_plus_addresses()
    matches = [game(dee, ann), game(dee, bo)]
    first, second = dee.inbox.new()
    message_id = first.headers["Message-ID"]
    assert first.reply_to == club.address
    assert "+play" not in first.html
    secret = re.search(r"play-(\w+)", message_id)[1]
    assert secret not in str(dee.all("/me/notifications")) + str(list(dee.user.notifications.values()))

    site.put(first.reply("2x3", References=message_id))
    site.put(
        first.reply("2x3", In_Reply_To=message_id.replace(secret, "0" * 22), sender="eve@example.org"), folder=JUNK
    )
    site.read()
    assert (site.flags(), site.flags(JUNK)) == ([set()], [set()])

    site.put(first.reply("2x3", In_Reply_To=message_id))
    to, subject, body = re.search(r'"mailto:([^?]+)\?subject=([^&]+)&body=([^"]+)', unescape(second.html)).groups()
    assert to == club.address
    site.put(new_mail(dee.inbox.address, to, unquote(body), Subject=unquote(subject) + " очень длинная" * 30))
    site.read()
    assert [bids(match) for match in matches] == [1, 1]


def test_a_reply_address_of_the_other_form_still_works_when_it_is_forwarded(site, settings, dee, ann):
    account, settings.MAIL_ACCOUNT = settings.MAIL_ACCOUNT, None
    match, mail = game(dee, ann), dee.inbox.one()
    settings.MAIL_ACCOUNT = account
    assert mail.reply_to.startswith("play-")
    site.put(mail.reply("2x3"))
    site.read()
    assert bids(match) == 1


def test_mail_for_the_site_with_no_secret_is_only_asked_about(site, club, dee, ann):
    match, mail = game(dee, ann), dee.inbox.one()
    for raw in (
        new_mail(dee.inbox.address, plus_address(club.address, "play"), "2x3"),
        new_mail(dee.inbox.address, plus_address(club.address, f"play-{'0' * 22}"), "2x3"),
        new_mail(dee.inbox.address, club.address, "2x3", In_Reply_To=mail.headers["Message-ID"]),
    ):
        site.put(raw)
        site.read()
        question = dee.inbox.one()
    assert bids(match) == 0
    site.put(question.reply("yes"))
    site.read()
    assert bids(match) == 1


def test_a_mail_that_is_not_stored_is_not_marked_and_holds_up_no_other(site, clock, dee, ann, bo, monkeypatch):
    matches = [game(dee, ann), game(dee, bo)]
    replies, receive = [mail.reply("2x3") for mail in dee.inbox.new()], mailbox_reading.receive

    def fail_on_the_first(raw, *arguments, **options):
        if raw == replies[0]:
            raise OperationalError
        return receive(raw, *arguments, **options)

    for raw in replies:
        site.put(raw)
    read_at = clock.now
    site.unread_for(10)
    with monkeypatch.context() as patch:
        patch.setattr(mailbox_reading, "receive", fail_on_the_first)
        site.read()
    assert site.flags() == [set(), MARKED]
    assert Heartbeat.objects.get(role=Role.MAILBOX).at == read_at
    site.read()
    assert (site.flags(), [bids(match) for match in matches]) == ([MARKED] * 2, [1, 1])
    assert Heartbeat.objects.get(role=Role.MAILBOX).at == clock.now


def test_renumbered_mail_is_acted_on_once_even_without_marks(site, settings, club, clock, dee, ann):
    account = settings.MAIL_ACCOUNT
    settings.MAIL_ACCOUNT = replace(account, imap=replace(account.imap, folder="Games"))
    match, mail = game(dee, ann), dee.inbox.one()
    chat, old = mail.reply("say hello"), mail.reply("resign", Date=format_datetime(clock.now - timedelta(days=100)))
    for mails in ([new_mail("a@example.org", club.address, "Hi")] * 3 + [chat], [mail.reply("2x3"), chat, old]):
        with club.client() as client:
            if client.folder_exists("Games"):
                client.delete_folder("Games")
            client.create_folder("Games")
        for raw in mails:
            site.put(raw, folder="Games")
        site.read()
    assert (bids(match), len(dee.all(f"{match.path}/chat")), match.view()["status"]) == (1, 1, "active")
    assert site.flags("Games") == [MARKED, MARKED, set()]


def test_after_a_restore_what_is_marked_is_not_acted_on_again(site, dee, ann):
    match, mail = game(dee, ann), dee.inbox.one()
    site.put(mail.reply("help"))
    site.read()
    MailboxFolder.objects.update(last_uid=0)
    InboundMail.objects.all().delete()
    site.put(mail.reply("2x3"))
    site.read()
    assert (bids(match), InboundMail.objects.count()) == (1, 1)


@pytest.mark.django_db(transaction=True)
def test_two_pollers_act_on_a_mail_once(site, dee, ann, monkeypatch):
    match, mail = game(dee, ann), dee.inbox.one()
    site.put(mail.reply("say hello"))
    together, receive, errors = threading.Barrier(2, timeout=30), mailbox_reading.receive, []
    monkeypatch.setattr(mailbox_reading, "receive", lambda *a, **k: (together.wait(), receive(*a, **k)))

    def poll():
        try:
            site.read()
        except Exception as error:
            errors.append(error)
        connection.close()

    threads = [threading.Thread(target=poll) for _ in range(2)]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
    assert (errors, together.broken, len(dee.all(f"{match.path}/chat")), site.flags()) == ([], False, 1, [MARKED])


def test_a_mailbox_that_refuses_marks_is_still_read(site, dee, ann, monkeypatch, caplog):
    def refuse(*arguments, **options):
        raise imaplib.IMAP4.error("over quota")

    monkeypatch.setattr("imapclient.IMAPClient.add_flags", refuse)
    match = game(dee, ann)
    site.put(dee.inbox.one().reply("2x3"))
    site.read()
    assert bids(match) == 1
    assert "over quota" in caplog.text


def test_the_start_of_a_mail_that_is_too_large_is_read(site, settings, dee, ann):
    match, mail = game(dee, ann), dee.inbox.one()
    head = f"From: {mail.to}\r\nTo: {mail.reply_to}\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n"
    parts = "--b\r\n\r\n2x3\r\n--b\r\nContent-Type: image/png\r\n\r\n"
    site.put((head + parts).encode() + (b"A" * 998 + b"\r\n") * (settings.MAX_MAIL_BYTES // 999) + b"--b--\r\n")
    site.read()
    assert bids(match) == 1


def bounce_to(club, address, returned):
    text = f"Delivery failed.\n<{address}>: 550 5.1.1 No such user\n\n--- Below this line is a copy\n{returned}"
    return f"From: MAILER-DAEMON@inbox.test\nTo: {club.address}\nSubject: failure notice\n\n{text}".encode()


@pytest.mark.parametrize("quote", ["", "> "])
def test_a_bounce_of_the_owners_mail_is_left_alone_even_if_ours_was_attached(site, club, dee, ann, quote):
    game(dee, ann)
    returned = "Message-ID: <own@inbox.test>\n\n" + dee.inbox.one().raw.decode().partition("\n\n")[0]
    site.put(bounce_to(club, dee.inbox.address, "".join(quote + line for line in returned.splitlines(True))))
    site.read()
    assert not mailbox(dee.inbox.address).bounced_at
    assert MARKED not in site.flags()


@pytest.mark.parametrize("id_replaced", [False, True])
def test_a_bounce_stops_mail_once(site, club, dee, ann, id_replaced):
    game(dee, ann)
    returned = dee.inbox.one().raw.decode().partition("\n\n")[0]
    if id_replaced:
        returned = "Message-ID: <theirs@inbox.test>\n" + re.sub(r"(?im)^message-id:\s+\S+\n?", "", returned)
    bounce = bounce_to(club, dee.inbox.address, returned)
    site.put(bounce)
    site.read()
    assert mailbox(dee.inbox.address).bounced_at
    clear_bounce(dee.inbox.address)
    site.put(bounce)
    site.read()
    assert (mailbox(dee.inbox.address).bounced_at, site.flags()) == (None, [MARKED] * 2)


def test_a_timeout_waits_for_a_pass_that_began_after_the_deadline(site, clock, dee, ann, bo):
    answered, mail = game(dee, ann), dee.inbox.one()
    ignored, of_the_web = game(dee, bo), game(bo, ann)
    clock.settle()
    clock.run(HOUR - 10)
    site.put(mail.reply("2x3"))
    site.unread_for(40)
    assert [len(match.events("player_timed_out")) for match in (answered, ignored, of_the_web)] == [0, 0, 1]
    site.read()
    sweep()
    assert [len(match.events("player_timed_out")) for match in (answered, ignored)] == [0, 1]
    assert bids(answered) == 1


@pytest.mark.parametrize(("skew", "counted_at"), [(0, 20), (-DAY, 0), (DAY, 50)])
def test_a_reply_counts_from_when_it_was_received_between_two_passes(site, clock, dee, ann, skew, counted_at):
    match, mail = game(dee, ann, bank_seconds=600), dee.inbox.one()
    clock.run(HOUR)
    site.unread_for(20)
    site.put(mail.reply("2x3"), late=skew)
    site.unread_for(30)
    site.read()
    assert match.view()["players"][0]["bank_seconds"] == 600 - counted_at


def test_a_reply_from_before_the_end_date_counts(site, clock, dee, ann):
    match, mail = game(dee, ann, game_seconds=1800), dee.inbox.one()
    clock.run(1790)
    site.put(mail.reply("2x3"))
    site.unread_for(30)
    site.read()
    assert bids(match) == 1


def test_a_mailbox_that_is_not_read_stops_the_clocks_of_those_who_get_turn_mails(site, clock, dee, ann, bo):
    site.unread_for(2 * DAY)
    by_mail, by_web = game(dee, ann), game(bo, ann)
    began = clock.now
    dee.inbox.one()
    site.unread_for(3 * HOUR)
    assert (by_mail.events("player_timed_out"), len(by_web.events("player_timed_out"))) == ([], 1)
    site.read()
    assert by_mail.deadline == began + timedelta(hours=4)
