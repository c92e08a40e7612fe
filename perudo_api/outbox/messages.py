"""What a composer makes of a notification. The setting OUTBOX_COMPOSERS names the composer of each kind."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any


class Drop(Exception):
    """It is no longer true, or no longer wanted. The text says which, to its recipient."""


class NotBefore(Exception):
    def __init__(self, moment: datetime) -> None:
        super().__init__("It waits for the end of your quiet hours.")
        self.moment = moment


@dataclass(frozen=True, slots=True)
class Block:
    """One part of a letter. `style` is `marker`, `heading`, `text`, `label`, `lines` or `note`."""

    style: str
    lines: Sequence[str]


@dataclass(frozen=True, slots=True)
class Dice:
    """Rows of a label and its dice. Dice of a `counting` face stand out."""

    rows: Sequence[tuple[str, Sequence[int]]]
    counting: Sequence[int] = ()
    large: bool = False
    style: str = "dice"


@dataclass(frozen=True, slots=True)
class Buttons:
    """Pairs of a label and a URL. Plain text leaves out a `mailto:`, since the sentences say what to reply."""

    links: Sequence[tuple[str, str]]
    quiet: bool = False  # A plain link, for what is not the letter's main business.
    style: str = "buttons"


Part = Block | Dice | Buttons


@dataclass(frozen=True, slots=True)
class Email:
    subject: str
    parts: Sequence[Part]
    language: str
    reply_to: str = ""
    answers: str | None = None  # The Message-ID of the mail that it answers, or "" if that had none.
    unsubscribe: tuple[str, str] | None = None  # A label and a URL.
    after_sending: Callable[[], object] | None = None


@dataclass(frozen=True, slots=True)
class Alert:
    """It passes through other companies' servers and onto locked screens, so it never holds a die."""

    title: str
    text: str
    data: dict[str, Any] = field(default_factory=dict)


Message = Email | Alert


def block(style: str, *lines: str) -> Block:
    return Block(style, [line for line in lines if line])
