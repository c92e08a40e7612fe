"""One pass over a mailbox. It stores each new mail that is ours, then marks it, and leaves all others as they are.

Any number of passes may run at once or repeat each other, since `receive` acts on a mail only once.
"""

import imaplib
import logging
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any

from django.conf import settings
from django.db import connection
from django.utils import timezone
from imapclient import SEEN, IMAPClient

from games.clocks.heartbeat import last_heartbeat, record_heartbeat, store_failed_moves
from games.mail.inbound.mailbox_sorting import our_recipients
from games.mail.inbound.receive import receive
from games.mail.parse import mime
from games.models import MailboxFolder, Role
from perudo_api.common.database.transactions import is_database_failure
from perudo_api.common.mailbox.connecting import folders_to_read, open_folder
from perudo_api.common.mailbox.servers import Account, MailboxError
from perudo_api.common.service_log import ServiceLog
from perudo_api.common.text import digest
from perudo_api.outbox.email import bounced_notification
from perudo_api.outbox.models import DeliveryStatus

logger = logging.getLogger(__name__)
_junk_log, _marking_log = ServiceLog("mailbox's junk folder"), ServiceLog("marking of mail")

KEYWORD = b"Perudo"  # \Seen cannot tell what is stored, since the owner's own mail program sets it too.
# Shorter than the least PERUDO_KEEP_DAYS, after which we forget that a mail was stored.
LOOK_BACK = timedelta(days=21)


@dataclass(frozen=True, slots=True)
class Pass:
    began: datetime
    found_mail: bool


def read_mailbox(client: IMAPClient, account: Account) -> Pass:
    """If nothing is left unread, record a heartbeat for the moment at which it began. The main folder stays open."""
    previous, began = last_heartbeat(Role.MAILBOX), timezone.now()
    readers = []
    for name in reversed(folders_to_read(client, account.imap)):
        try:
            readers.append(reader := _FolderReader(client, account, name, previous))
        except MailboxError as error:
            if name == account.imap.folder:
                raise
            _junk_log.failed(error.problem, logging.WARNING)
        else:
            reader.read()
    store_failed_moves()
    if all(reader.complete for reader in readers):
        record_heartbeat(Role.MAILBOX, began)
    return Pass(began, any(reader.found_mail for reader in readers))


class _FolderReader:
    def __init__(self, client: IMAPClient, account: Account, name: str, previous_pass: datetime) -> None:
        self._client, self._account, self._name, self._previous_pass = client, account, name, previous_pass
        self._status = open_folder(client, name)
        self._key = digest(f"{account.imap.user} {account.imap.host} {name}")
        self._place = MailboxFolder.objects.filter(pk=self._key, uid_validity=self._status[b"UIDVALIDITY"]).first()
        self.complete, self.found_mail = True, False

    def read(self) -> None:
        place = self._place
        last_uid, failed_before = (place.last_uid, place.failed_uids) if place else (0, [])
        highest = max(self._search("UID *"), default=0)
        if place:
            new = self._search(f"UID {last_uid + 1}:{highest}") if highest > last_uid else []
        else:  # The folder is new to us, or its mails have been renumbered.
            new = [uid for uid in self._search(["SINCE", (self._previous_pass - LOOK_BACK).date()]) if uid <= highest]
        failed = [uid for uid in [*failed_before, *new] if not self._try(uid, again=uid in failed_before)]
        self.found_mail = bool(new)
        if not place or highest > last_uid or failed != failed_before:
            values = {"uid_validity": self._status[b"UIDVALIDITY"], "last_uid": max(highest, last_uid)}
            MailboxFolder.objects.update_or_create(key=self._key, defaults=values | {"failed_uids": failed})

    def _search(self, criteria: object) -> list[int]:
        """Some servers refuse `*` in an empty folder."""
        return sorted(self._client.search(criteria)) if self._status.get(b"EXISTS") else []

    def _try(self, uid: int, *, again: bool) -> bool:
        """A mail that fails holds up no other. If a service is at fault, no timeout may pass it either."""
        try:
            self._take(uid)
        except (OSError, imaplib.IMAP4.abort):
            raise
        except Exception as error:
            if is_database_failure(error) or isinstance(error, imaplib.IMAP4.error):
                self.complete = False
                if connection.errors_occurred and not connection.in_atomic_block:
                    connection.close()
            if not again:
                logger.exception("Mail %s in %s could not be taken. It will be tried again.", uid, self._name)
            return False
        return True

    def _take(self, uid: int) -> None:
        facts = self._fetch(uid, "FLAGS", "INTERNALDATE", f"BODY.PEEK[HEADER]<0.{mime.MAX_HEADER_BYTES}>")
        head = mime.read_mime(_section(facts))
        marked = KEYWORD.lower() in [flag.lower() for flag in facts.get(b"FLAGS", ()) if isinstance(flag, bytes)]
        if marked or not head.fields or self._is_old(head, facts.get(b"INTERNALDATE")):
            return

        @cache
        def read_all() -> bytes:
            """A mailbox has already accepted a mail that is too large, so its start is read, where the text is."""
            return _section(self._fetch(uid, f"BODY.PEEK[]<0.{settings.MAX_MAIL_BYTES}>"))

        recipients = our_recipients(self._account, head, read_all, junk=self._name != self._account.imap.folder)
        if not (recipients and read_all()):
            return
        bounced = bounced_notification(recipients[0])
        if not (bounced and bounced.fate == DeliveryStatus.BOUNCED):  # A bounce that is read again must not stop mail.
            receive(read_all(), recipients, arrived_at=self._arrival(facts.get(b"INTERNALDATE")))
        self._mark(uid)

    def _fetch(self, uid: int, *items: str) -> dict[bytes, Any]:
        return dict(self._client.fetch([uid], items).get(uid, {}))

    def _is_old(self, head: mime.Part, received: datetime | None) -> bool:
        """An old reply can come back unmarked, from an archive or with a move to another server that dates it anew."""
        oldest = self._previous_pass - LOOK_BACK
        with suppress(ValueError, OverflowError):
            written = parsedate_to_datetime(head.header("date")).replace(tzinfo=UTC)
            return written < oldest and (not self._place or not received or received < oldest)
        return False

    def _arrival(self, received: datetime | None) -> datetime:
        """Whatever the provider's clock says, the mail came after the last pass that did not find it."""
        return min(max(received or self._previous_pass, self._previous_pass), timezone.now())

    def _mark(self, uid: int) -> None:
        allowed = self._status.get(b"PERMANENTFLAGS", [b"\\*"])
        keywords = [KEYWORD] if b"\\*" in allowed or KEYWORD in allowed else []
        try:
            self._client.add_flags([uid], [SEEN, *keywords], silent=True)
        except imaplib.IMAP4.abort:
            raise
        except imaplib.IMAP4.error as error:
            _marking_log.failed(error, logging.WARNING)
        else:
            _marking_log.worked()


def _section(fetched: dict[bytes, Any]) -> bytes:
    """It is empty if the mail has just been deleted."""
    return next((bytes(value or b"") for name, value in fetched.items() if name.startswith(b"BODY[")), b"")
