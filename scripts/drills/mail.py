"""The players' mail server. It receives the system's mail, and retries each reply until it is acknowledged."""

import asyncio
import re
import smtplib
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import make_msgid, parseaddr
from queue import SimpleQueue
from typing import Any

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import Envelope

from scripts.drills.client import TIMEOUT_SECONDS, Abandoned
from scripts.drills.journal import Journal
from scripts.drills.site import free_port

HANGING_DOMAIN = "hanging.example.org"


class MailServer:
    def __init__(self, journal: Journal, over: threading.Event) -> None:
        self.port = free_port()
        self.server = Controller(self, hostname="127.0.0.1", port=self.port, server_hostname="mail", ready_timeout=60)
        self.verifications: dict[str, str] = {}  # Tokens, by address.
        self.turns: dict[str, SimpleQueue[str]] = defaultdict(SimpleQueue)  # Reply addresses, by game.
        self._journal, self._over = journal, over
        self.turn_mails, self.hung, self._hanging = 0, False, False

    @contextmanager
    def hanging(self) -> Iterator[None]:
        """In this block, a recipient at HANGING_DOMAIN gets no answer."""
        self.hung, self._hanging = False, True
        try:
            yield
        finally:
            self._hanging = False

    async def handle_RCPT(self, server: Any, session: Any, envelope: Envelope, address: str, options: Any) -> str:
        while self._hanging and address.endswith(f"@{HANGING_DOMAIN}"):
            self.hung = True
            await asyncio.sleep(0.1)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server: Any, session: Any, envelope: Envelope) -> str:
        mail = message_from_bytes(envelope.original_content or b"", policy=policy.default)
        body = mail.get_body(["plain"])
        text = body.get_content() if body else ""
        self._journal.note("mail", id=_local_part(mail["Message-ID"]))
        parts = ["\n".join(f"{name}: {value}" for name, value in mail.items())]
        parts += [str(part.get_content()) for part in mail.walk() if not part.is_multipart()]
        self._journal.note("got", via="mail", to=envelope.rcpt_tos[0], about=mail["References"] or "", parts=parts)
        if link := re.search(r"/verify/([\w-]+)", text):
            self.verifications[envelope.rcpt_tos[0]] = link[1]
        elif "It is your turn" in text:
            self.turn_mails += 1
            self.turns[_local_part(mail["References"])].put(parseaddr(mail["Reply-To"])[1])
        return "250 OK"

    def reply(self, ports: list[int], sender: str, address: str, words: str) -> int:
        """Send a reply, and return the number of tries. A retry sends the same message, as a mail server would."""
        message, tries = EmailMessage(), 0
        message["From"], message["To"], message["Message-ID"] = sender, address, make_msgid(domain="example.org")
        message.set_content(words)
        while not self._over.is_set():
            tries += 1
            port = ports[tries % len(ports)]
            with suppress(OSError), smtplib.SMTP("127.0.0.1", port, "mail", TIMEOUT_SECONDS) as connection:
                connection.send_message(message)
                connection.close()  # Skip QUIT: the message is accepted, so a failure now must not cause a retry.
                return tries
            time.sleep(0.2)
        raise Abandoned


def _local_part(message_id: str) -> str:
    return message_id.strip(" <").partition("@")[0]
