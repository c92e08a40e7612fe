"""Parsing a reply to a mail that lists several games, such as "1: dudo" and "2: 3x4" on two lines."""

import re

from games.engine.moves import Move, MoveType
from games.mail.parse.commands import Ask, Command, Play, SetOrders
from games.mail.parse.grammar import is_harmless, read_text, unconfirmed
from games.mail.parse.names import NO_NAMES, Names
from games.mail.parse.signatures import own_text, split_at_signature
from games.mail.parse.statements import with_addressee

_NUMBERED = re.compile(
    r"(?:[-*•] )?(?:(?:game|игра|#|№) ?[#№]?(?P<named>[0-9]{1,2})(?: ?[:.),—–-] ?| )"
    r"|\(?(?P<number>[0-9]{1,2})(?: ?[:)]|\.| [—–-](?= )|[—–])(?![0-9]++(?![xх×*]| [0-9])) ?)(?P<rest>.*)",
    re.IGNORECASE,
)
_NEXT_ON_THE_LINE = re.compile(r"[,;.] (?=(?:game |игра )?[0-9]{1,2}[:)] )", re.IGNORECASE)


def read_numbered(text: str, names: Names = NO_NAMES) -> dict[int, Command]:
    """Return the command for each game's number. It is empty if the text names no game by its number."""
    return {number: command for number, (command, _) in read_numbered_with_chat(text, names).items()}


def read_numbered_with_chat(text: str, names: Names = NO_NAMES) -> dict[int, tuple[Command, str]]:
    body, afterthought = split_at_signature(own_text(text.splitlines(), names))
    names = with_addressee(body, names)
    sections: dict[int, list[str]] = {}
    current: list[str] = []
    doubtful = bool(afterthought)
    for line in _lines(f"{body}\n{afterthought}"):
        if found := _NUMBERED.fullmatch(line):
            number = int(found["named"] or found["number"])
            doubtful = doubtful or number in sections
            current = sections[number] = [found["rest"]]
        elif current and (not any(current) or _belongs_to_line_above(line, names)):
            current.append(line)
        elif not is_harmless(line, names):
            doubtful = True
    read = {number: read_text("\n".join(lines).strip(), names) for number, lines in sections.items()}
    return {number: (_confirmed_if_needed(command, doubtful), chat) for number, (command, chat) in read.items()}


def _confirmed_if_needed(command: Command, doubtful: bool) -> Command:
    """A resignation is always asked about, since a wrong number would give up the wrong game."""
    if command == Play(Move(MoveType.RESIGN)) and not doubtful:
        return Ask(command)
    return unconfirmed(command) if doubtful else command


def _belongs_to_line_above(line: str, names: Names) -> bool:
    command, chat = read_text(line, names)
    return isinstance(command, SetOrders) or bool(chat)


def _lines(text: str) -> list[str]:
    lines = filter(None, text.split("\n"))
    return [part for line in lines for part in (_NEXT_ON_THE_LINE.split(line) if _NUMBERED.match(line) else [line])]
