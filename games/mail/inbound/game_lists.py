"""Dividing a reply to a list of games, such as the daily digest, among the games that it names."""

from collections.abc import Iterator
from dataclasses import replace

from games.mail.actions.execute import GAME_COMMANDS
from games.mail.parse import commands
from games.mail.parse.message import Reply
from games.mail.parse.numbered import read_numbered, read_numbered_with_chat
from games.mail.reply_addresses import context_of, load_reply_address
from games.models import ReplyAddress


def divide(address: ReplyAddress, reply: Reply) -> Iterator[tuple[ReplyAddress, int | None]]:
    """Yield each reply address that the reply concerns, and the number under which it names that game, if any."""
    games = context_of(address).get("games", [])
    if not games or reply.automatic:
        yield address, None
    elif numbered := read_numbered(reply.text):
        known = [number for number in numbered if 1 <= number <= len(games)]
        for number in known:
            if own := load_reply_address(games[number - 1]):
                yield own, number
        if len(known) < len(numbered):
            yield address, 0
    else:
        number = _only_game_meant(address, reply.command)
        yield (number and load_reply_address(games[number - 1])) or address, None


def part_of(reply: Reply, number: int | None) -> Reply:
    """Return the reply as if it held only what it says of that game. Zero stands for a number that was not listed."""
    if number is None:
        return reply
    command, chat = read_numbered_with_chat(reply.text).get(
        number if number else -1, (commands.Unclear("no_such_number"), "")
    )
    return replace(reply, command=command, chat=chat)


def _only_game_meant(address: ReplyAddress, command: commands.Command) -> int:
    """Return its number, or 0. A move needs no number if the list showed only one position."""
    context = context_of(address)
    if len(context["games"]) == 1 and isinstance(command, GAME_COMMANDS):
        return 1
    return context["turns"][0] if commands.answers_a_turn(command) and len(context["turns"]) == 1 else 0
