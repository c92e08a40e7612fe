from dataclasses import dataclass, field, replace
from typing import Any
from uuid import UUID

from accounts.models import User
from games.mail import questions
from games.mail.parse.commands import Command

PLAYED = "played"
CHAT_POSTED = "chat_posted"
_LONGEST_ECHO = 80


@dataclass(frozen=True, slots=True)
class Outcome:
    """What came of a command. `code` and `notes` are keys of the texts in `compose.outcomes`."""

    code: str
    details: dict[str, Any] = field(default_factory=dict)  # They are stored with the answer.
    notes: tuple[str, ...] = ()  # What became of the other parts of the reply.
    game_id: UUID | None = None  # The game that the answer shows, if it is not the one that the reply was about.
    new_user: User | None = None  # The account that the command created.

    @property
    def needs_answer(self) -> bool:
        """A move that is played with all that came with it gets none, since the next email shows it."""
        return self.code != PLAYED or bool(set(self.notes) - {CHAT_POSTED})

    def with_note(self, note: str) -> "Outcome":
        return replace(self, notes=(*self.notes, note))


def about(code: str, text: str) -> Outcome:
    """An outcome whose text names something that the player typed."""
    text = questions.one_line(text)
    return Outcome(code, {"text": text if len(text) <= _LONGEST_ECHO else f"{text[:_LONGEST_ECHO]}…"})


def question(command: Command, chat: str = "", **position: int | None) -> Outcome:
    """`position` is the `asked_turn` and `asked_round` for which alone the question holds."""
    return Outcome("question", {"asks": questions.to_json(command), "chat": questions.one_line(chat), **position})
