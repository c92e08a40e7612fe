"""Parsing a reply to a mail that lists several games, such as "1: dudo" and "2: 3x4" on two lines."""

import re

from games.mail.parse.commands import Command
from games.mail.parse.grammar import read_command


def read_numbered(text: str) -> dict[int, Command]:
    """Return the command for each game's number. It is empty if the text names no game by its number."""
    return {int(number): read_command(rest) for number, rest in re.findall(r"(?m)^(\d\d?): (.+)", text)}
