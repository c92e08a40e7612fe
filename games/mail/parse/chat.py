"""Separating a chat message, such as "say good luck", from the rest of a reply."""

import re

from games.mail.parse.courtesy import CLOSING, is_courtesy
from games.mail.parse.names import Names, is_name
from games.mail.parse.sentences import WRAPPED_LENGTH, is_unfinished, plain
from games.mail.parse.statements import read_statements

_IDIOM = r"(?:what|again|no more|when)\W*+$"
_SAY = re.compile(rf"(?:(?:say|скажи|чат)(?: ?: ?| )|chat ?: ?)(?![,?]|{_IDIOM})(.*+)", re.IGNORECASE)
# With no colon, these are as likely to be ordinary speech, as in "Say I have two fives, what should I bid?".
_MAY_BE_SPEECH = re.compile(
    r"(?im)^(?:скажи (?!:)|(?:say|чат) (?!:)(?:.*(?:\?|\b(?:i have|i'?ve got|у меня|не работает)\b)|\w+ to\b))"
)
_SIGN_OFF = re.compile(rf"(?<=[.!?)]) (?:(?:{CLOSING}), |[-—–] ?)(?P<name>[^,.!]{{1,40}})\.?$", re.IGNORECASE)
_NARROWEST, _WIDEST = 65, 100  # The widths at which mail programs wrap plain text.
_REPORTS = re.compile(r"\b(?:call|called|bid|was|not|сказала?)$", re.IGNORECASE)


def split_chat(text: str, names: Names) -> tuple[str, str, bool]:
    """Return the other text, the chat, and whether it is clear that the line after the chat is no part of it."""
    other: list[str] = []
    chat: list[str] = []
    clear = True
    previous, in_chat = "", False
    for line in text.split("\n"):
        said = _SAY.fullmatch(line)
        wrapped = bool(line) and _may_be_wrapped(previous, line)
        if said and (in_chat or not wrapped):
            chat.append(said[1])
            in_chat = True
            other.append("")
        elif in_chat and line and (not chat[-1] or (wrapped and _continues(previous, line, names))):
            chat.append(line)
        else:
            clear = clear and not (in_chat and line and (wrapped or _REPORTS.search(previous[-10:])))
            in_chat = False
            other.append(line)
        previous = line
    message = " ".join(filter(None, chat))
    if (signed := _SIGN_OFF.search(message)) and is_name(signed["name"], names):
        message = message[: signed.start()]
    return "\n".join(other), message, clear


def may_be_speech(text: str) -> bool:
    """Return whether a line that opens like a chat message may not be meant for the table."""
    return bool(_MAY_BE_SPEECH.search(text))


def _may_be_wrapped(line: str, following: str) -> bool:
    if not line or line[-1] in ".!?)":
        return False
    return is_unfinished(line) or _is_full(line, following)


def _is_full(line: str, following: str) -> bool:
    return WRAPPED_LENGTH - 15 <= len(line) <= _WIDEST and len(line) + len(following.split()[0]) >= _NARROWEST


def _continues(line: str, following: str, names: Names) -> bool:
    """A line that could stand by itself is never posted."""
    if not _is_full(line, following) or any(statement.certain for statement in read_statements(following, names)[:1]):
        return False
    if is_unfinished(line):
        return True
    in_sentence = line.endswith(",") or not following[0].isupper() or re.match(r"I\b", following)
    return bool(in_sentence) and not is_courtesy(plain(following), names, "polite")
