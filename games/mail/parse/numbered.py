"""Parsing a reply to a mail that lists several games, such as "1: dudo" and "2: 3x4" on two lines."""

import re

from games.mail.parse.commands import UNKNOWN, Command, SetOrders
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
        elif current and (not any(current) or isinstance(read_text(line, names)[0], SetOrders)):
            current.append(line)
        elif not is_harmless(line, names):
            doubtful = True
    commands = {number: _read_section("\n".join(lines).strip(), names) for number, lines in sections.items()}
    return {number: unconfirmed(command) for number, command in commands.items()} if doubtful else commands


def _lines(text: str) -> list[str]:
    lines = filter(None, text.split("\n"))
    return [part for line in lines for part in (_NEXT_ON_THE_LINE.split(line) if _NUMBERED.match(line) else [line])]


def _read_section(text: str, names: Names) -> Command:
    command, chat = read_text(text, names)
    return UNKNOWN if chat or re.match(r"(?i)(?:say|скажи|чат)\b", text) else command
