"""Parsing a whole message: its sender, whether it is automatic, and its command."""

from dataclasses import dataclass

from games.mail.parse import mime
from games.mail.parse.automatic import Bounce, is_automatic, read_bounce
from games.mail.parse.body import body_lines
from games.mail.parse.commands import EMPTY, Command
from games.mail.parse.grammar import read_lines
from games.mail.parse.mime import read_mime
from games.mail.parse.names import sender_names
from games.mail.parse.quotes import unquoted
from games.mail.parse.subjects import DEFAULT_SITE_NAME, is_reply_subject, subject_of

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
    subject: str = ""  # Empty if it is a reply's.


def read_message(raw: bytes, site_name: str = DEFAULT_SITE_NAME) -> Reply:
    """Parse any bytes in linear time, without raising."""
    message = read_mime(raw)
    names = sender_names(mime.display_name(message), mime.sender(message))
    text, command, chat = read_lines(unquoted(body_lines(message)), names)
    automatic = is_automatic(message, text, site_name)
    return Reply(
        sender=mime.sender(message),
        recipients=mime.recipients(message),
        message_id=mime.message_id(message),
        automatic=automatic,
        bounce=read_bounce(message, site_name),
        text=text[:MAX_TEXT_CHARS],
        command=EMPTY if automatic else command,
        chat="" if automatic else chat,
        references=mime.references(message),
        subject="" if is_reply_subject(subject := subject_of(message)) else subject[:MAX_TEXT_CHARS],
    )
