"""Parsing a whole message: its sender, whether it is automatic, and its command."""

import re
from dataclasses import dataclass

from games.mail.parse import mime
from games.mail.parse.automatic import Bounce, is_automatic, read_bounce
from games.mail.parse.body import body_lines
from games.mail.parse.commands import EMPTY, UNKNOWN, Command
from games.mail.parse.grammar import read_text
from games.mail.parse.markup import CUT_SHORT
from games.mail.parse.mime import read_mime
from games.mail.parse.quotes import unquoted
from games.mail.parse.signatures import without_signature

__all__ = ["MAX_TEXT_CHARS", "Bounce", "Reply", "read_message"]

MAX_TEXT_CHARS = 4000


@dataclass(frozen=True, slots=True)
class Reply:
    """Addresses keep their letter case. The command of an automatic message is always Unclear("empty")."""

    sender: str
    recipients: tuple[str, ...]
    message_id: str
    automatic: bool
    bounce: Bounce | None
    text: str
    command: Command
    chat: str = ""  # What follows `say`, as typed.
    references: tuple[str, ...] = ()  # The message ids in In-Reply-To and References, with their angle brackets.


def read_message(raw: bytes) -> Reply:
    """Parse any bytes in linear time, without raising."""
    message = read_mime(raw)
    lines = without_signature(unquoted(body_lines(message)))
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
    command, chat = (UNKNOWN, "") if CUT_SHORT in lines else read_text(text)
    automatic = is_automatic(message, text)
    return Reply(
        sender=mime.sender(message),
        recipients=mime.recipients(message),
        message_id=mime.message_id(message),
        automatic=automatic,
        bounce=read_bounce(message),
        text=text[:MAX_TEXT_CHARS],
        command=EMPTY if automatic else command,
        chat="" if automatic else chat,
        references=mime.references(message),
    )
