"""Proving that an account sends and receives, with real mails from itself to itself."""

import secrets
import smtplib
import time
from contextlib import suppress
from dataclasses import dataclass
from email.message import EmailMessage
from email.utils import formatdate

from imapclient import DELETED, SEEN, IMAPClient

from perudo_api.common.mailbox.connecting import folders_to_read, imap_session, open_folder, smtp_session
from perudo_api.common.mailbox.servers import MAX_NAME_FOR_PLUS, MailboxError, Server, is_mailbox_address, plus_address

_LONGEST_PAUSE_SECONDS = 2


@dataclass(frozen=True, slots=True)
class RoundTrip:
    plus_addresses: bool  # The value for PERUDO_MAIL_PLUS.
    in_junk: bool  # The test mail arrived in a junk folder, as players' mail from this account may.
    seconds: float


@dataclass(frozen=True, slots=True)
class _Found:
    folder: str
    uid: int
    header: bytes


def prove_round_trip(imap: Server, smtp: Server, address: str, *, wait: float = 60, plus_wait: float = 15) -> RoundTrip:
    """Send one mail to `address` and one to a plus form of it, find them by IMAP, and remove them and their bounces.

    The second may come `plus_wait` seconds after the first. Raises MailboxError if nobody could play by this account.
    """
    if not is_mailbox_address(address):
        raise MailboxError("url", f"{address!r} is not a mail address.", "Write it like club@example.org.")
    mark, (name, _, domain) = secrets.token_hex(10), address.rpartition("@")
    plain_id, plus_id = f"a{mark}", f"b{mark}"
    with imap_session(imap) as client:
        search = _Search(client, folders_to_read(client, imap), mark)
        began = time.monotonic()
        with smtp_session(smtp, domain) as sender:
            sender.send_message(_test_mail(address, address, plain_id))
            plus_sent = False
            with suppress(smtplib.SMTPRecipientsRefused):
                if len(name) <= MAX_NAME_FOR_PLUS:
                    sender.send_message(_test_mail(address, plus_address(address, f"test-{mark}"), plus_id))
                    plus_sent = True
        plain = search.wait_for(plain_id, wait)
        seconds = time.monotonic() - began
        plus = search.wait_for(plus_id, plus_wait) if plain and plus_sent else None
        search.remove_all()
    if not plain:
        problem = f"{smtp} took a mail for {address}, but it did not reach the mailbox at {imap} in {wait:.0f} s."
        raise MailboxError("lost", problem, "Check that the address and both URLs belong to one account.")
    if not plus and f"<{plain_id}@".encode() not in plain.header:
        problem = "This provider has no plus addresses and replaces each mail's Message-ID, so no reply can be matched."
        raise MailboxError("refused", problem, "Use a mailbox at another provider.")
    return RoundTrip(plus_addresses=bool(plus), in_junk=plain.folder != imap.folder, seconds=seconds)


def _test_mail(sender: str, recipient: str, name: str) -> EmailMessage:
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = sender, recipient, f"Perudo: mailbox test {name}"
    mail["Date"], mail["Message-ID"] = formatdate(), f"<{name}@{sender.rpartition('@')[2]}>"
    mail["Auto-Submitted"] = "auto-generated"
    mail.set_content("Perudo sent this mail to try the mailbox. You can delete it.")
    return mail


class _Search:
    """Looks among the mails that arrive from now on for those that hold `mark`."""

    def __init__(self, client: IMAPClient, folders: list[str], mark: str) -> None:
        self._client, self._mark = client, mark
        self._last_uids = {folder: max(self._uids(folder, "*"), default=0) for folder in folders}
        self._mails: list[_Found] = []
        self._bounces: list[tuple[_Found, bytes]] = []

    def wait_for(self, name: str, seconds: float) -> _Found | None:
        """Return None if the mail bounces, or does not come."""
        deadline, pause = time.monotonic() + seconds, 0.05
        while True:
            self._look()
            found = next((mail for mail in self._mails if name.encode() in mail.header), None)
            if found or time.monotonic() > deadline or any(name.encode() in body for _, body in self._bounces):
                return found
            time.sleep(pause := min(pause * 1.5, _LONGEST_PAUSE_SECONDS))

    def remove_all(self) -> None:
        """Without UIDPLUS they are only flagged, since a plain EXPUNGE would also remove what the owner has flagged."""
        for mail in [*self._mails, *(bounce for bounce, _ in self._bounces)]:
            open_folder(self._client, mail.folder)
            self._client.add_flags([mail.uid], [SEEN, DELETED], silent=True)
            if self._client.has_capability("UIDPLUS"):
                self._client.uid_expunge([mail.uid])

    def _look(self) -> None:
        for folder, last in self._last_uids.items():
            for uid in [uid for uid in self._uids(folder, f"{last + 1}:*") if uid > last]:
                self._last_uids[folder] = uid
                mail = _Found(folder, uid, self._fetch(uid, "HEADER"))
                if any(sign in mail.header.lower() for sign in (b"return-path: <>", b"mailer-daemon", b"/report")):
                    if self._mark.encode() in (body := self._fetch(uid, "TEXT")):
                        self._bounces.append((mail, body))
                elif self._mark.encode() in mail.header:
                    self._mails.append(mail)

    def _uids(self, folder: str, which: str) -> list[int]:
        has_mail = open_folder(self._client, folder, readonly=True).get(b"EXISTS")
        return sorted(self._client.search(f"UID {which}")) if has_mail else []

    def _fetch(self, uid: int, section: str) -> bytes:
        found = self._client.fetch([uid], [f"BODY.PEEK[{section}]"]).get(uid, {})
        return bytes(found.get(f"BODY[{section}]".encode()) or b"")
