"""Reading a whole message: who sent it, whether a person did, and what they ask for."""

import re
from dataclasses import dataclass

from games.replies import headers
from games.replies.automatic import is_automatic
from games.replies.body import body_lines
from games.replies.bounces import Bounce, read_bounce
from games.replies.commands import EMPTY, UNKNOWN, Command
from games.replies.grammar import read_command
from games.replies.markup import CUT_SHORT
from games.replies.mime import read_mime
from games.replies.quotes import unquoted
from games.replies.signatures import without_signature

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


def read_message(raw: bytes) -> Reply:
    """Read any bytes, without raising, in time that is linear in their length."""
    message = read_mime(raw)
    lines = without_signature(unquoted(body_lines(message)))
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
    command = UNKNOWN if CUT_SHORT in lines else read_command(text)
    automatic = is_automatic(message, text)
    return Reply(
        sender=headers.sender(message),
        recipients=headers.recipients(message),
        message_id=headers.message_id(message),
        automatic=automatic,
        bounce=read_bounce(message),
        text=text[:MAX_TEXT_CHARS],
        command=EMPTY if automatic else command,
    )
