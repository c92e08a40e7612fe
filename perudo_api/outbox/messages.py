"""What a composer returns or raises.

A composer is a function that turns a notification into a message. The setting OUTBOX_COMPOSERS has one for each kind.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.conf import settings


class Drop(Exception):
    """The notification is outdated or no longer wanted. The text gives the reason, and the recipient can read it."""


class NotBefore(Exception):
    DETAIL = "It waits for the end of your quiet hours."
    FOR_DIGEST = "It waits for your daily digest."

    def __init__(self, moment: datetime, detail: str = DETAIL) -> None:
        super().__init__(detail)
        self.moment = moment


@dataclass(frozen=True, slots=True)
class Block:
    """One part of an email. `style` is marker, heading, section, text, label, lines, chat, aside or note."""

    style: str
    lines: Sequence[str]


@dataclass(frozen=True, slots=True)
class Dice:
    """Rows of a label and its dice. Dice whose face is in `counting` are highlighted."""

    rows: Sequence[tuple[str, Sequence[int]]]
    counting: Sequence[int] = ()
    large: bool = False
    style: str = "dice"


@dataclass(frozen=True, slots=True)
class Buttons:
    """Pairs of a label and a URL. The plain text version omits `mailto:` links, since it explains what to reply."""

    links: Sequence[tuple[str, str]]
    quiet: bool = False  # Shown as a plain link, for a secondary action.
    style: str = "buttons"


Part = Block | Dice | Buttons


@dataclass(frozen=True, slots=True)
class Email:
    subject: str
    parts: Sequence[Part]
    language: str
    reply_to: str = ""
    answers: str | None = None  # The Message-ID of the email that it replies to, or "" if that had none.
    unsubscribe: tuple[str, str] | None = None  # A label and a URL.
    after_sending: Callable[[], object] | None = None
    in_thread: bool = True  # Whether it joins the thread of its notification's topic.


@dataclass(frozen=True, slots=True)
class Alert:
    """A push or webhook message. It never contains dice: it passes through third parties and shows on lock screens."""

    title: str
    text: str
    data: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Badge:
    """The number for an app's icon. `text` puts it in words, and is empty if the alert already says as much."""

    count: int
    text: str


Message = Email | Alert


def subject_line(about: str) -> str:
    return f"{settings.SITE_NAME}: {about}"


def block(style: str, *lines: str) -> Block:
    return Block(style, [line for line in lines if line])
