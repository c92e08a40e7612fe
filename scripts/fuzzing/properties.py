"""What must hold of each parser, whatever it is given. Each function takes any bytes."""

import json
import re
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from games.engine.errors import Malformed
from games.engine.moves import PLAYER_MOVES, Move, MoveType, read_move
from games.engine.narration import narrate
from games.engine.orders import read_orders
from games.engine.replay import replay
from games.mail.parse.commands import EMPTY, Ask, Command, Play, SetOrders, Unclear
from games.mail.parse.grammar import read_command
from games.mail.parse.message import read_message
from perudo_api.cli.terminal import session as terminal
from perudo_api.common import jsontext

SLOW_SECONDS = 1.0  # Of CPU time, with the fuzzer's instrumentation on.


def typed_move(data: bytes) -> None:
    text = data.decode(errors="ignore")
    command = read_command(text)
    _assert_the_engine_accepts(command)
    assert read_command(text.replace("\r\n", "\n").replace("\n", "\r\n")) == command, "CRLF changes the command"
    if isinstance(command, Play):
        assert read_command(_spelled(command.move)) == Play(command.move), "The move cannot be spelled plainly"
        for respelled in (read_command(text.upper()), read_command(text.lower())):
            assert respelled == command or isinstance(respelled, Ask | Unclear), "Letter case changes the move"
        other = "59x2" if command.move.quantity != 59 else "58x2"
        assert isinstance(read_command(f"{text}\n\nI bid {other}"), Ask | Unclear), "One of two moves is played"


def terminal_move(data: bytes) -> None:
    line = data.decode(errors="ignore")
    sent = terminal.read_move(line)
    assert terminal.read_move(f" {line.replace(' ', '  ')}\r") == sent, "Spacing changes the move"
    assert not line.isascii() or terminal.read_move(line.swapcase()) == sent, "Letter case changes the move"
    with suppress(Malformed):  # The terminal leaves range checks to the server.
        if sent and isinstance(by_mail := read_command(" ".join(line.split())), Play):
            assert read_move(sent, PLAYER_MOVES) == by_mail.move, "The same words are another move by mail"


def reply(data: bytes) -> None:
    read = read_message(data)
    _assert_the_engine_accepts(read.command)
    _assert_storable([read.text, read.sender, *read.recipients, *(read.bounce.recipients if read.bounce else ())])
    assert re.fullmatch(r"|<[!-~]+>", read.message_id), "The id is not fit for a header"
    assert not read.automatic or read.command == EMPTY, "An automatic reply gives a command"
    if b"\r" not in (unix := data.replace(b"\r\n", b"\n")) and not data.startswith(b"\xef\xbb\xbf"):
        assert read_message(b"\xef\xbb\xbf" + unix.replace(b"\n", b"\r\n")) == read, "A BOM or CRLF changes it"
    quoted = "".join(f"> {line}\n" for line in read.text.splitlines())
    assert read_message(f"Subject: Re\n\n{quoted}".encode()).command == EMPTY, "Quoted text gives a command"


def json_text(data: bytes) -> None:
    try:
        value = jsontext.parse(data)
    except jsontext.BadJSON as error:
        _assert_storable([str(error), error.field])
        return
    _assert_storable(value)
    if not re.search(rb"(?:\d\0*){%d}" % jsontext.MAX_DIGITS, data):
        assert value == json.loads(data), "It differs from the standard reading"
    text = json.dumps(value, ensure_ascii=False, indent=1).replace("\n", "\r\n")
    for encoding in ("utf-8-sig", "utf-16", "utf-32") if "Infinity" not in text else ():
        assert jsontext.parse(text.encode(encoding)) == value, f"{encoding} changes it"


def record(data: bytes) -> None:
    try:
        given = jsontext.parse(data)
    except jsontext.BadJSON:
        return
    result = replay(given)
    _assert_storable([result.as_json(), list(narrate(result))])
    for played in result.rounds:
        if (ending := played.ending) and ending.count is not None:
            changes = [after - len(hand) for hand, after in zip(played.hands, ending.dice, strict=True)]
            assert sum(map(abs, changes)) <= 1, "A call moves more than one die"
            assert 0 <= ending.count <= sum(map(len, played.hands)), "More dice count than there are"
    if not result.fault:
        upper_cased = replay(_upper_cased(given))
        assert upper_cased.as_json() == result.as_json(), "Letter case changes the result"


def with_time_limit(target: str) -> Callable[[bytes], None]:
    check = TARGETS[target]

    def timed(data: bytes) -> None:
        began = time.process_time()
        check(data)
        assert time.process_time() - began < SLOW_SECONDS, "It is slow to read"

    return timed


def _assert_the_engine_accepts(command: Command) -> None:
    if isinstance(command, Play):
        assert read_move(command.move.as_json(), PLAYER_MOVES) == command.move
    if isinstance(command, SetOrders):
        assert read_orders([order.as_json() for order in command.orders]) == command.orders


def _spelled(move: Move) -> str:
    return f"{move.quantity}x{move.face}{' palifico' * move.palifico}" if move.type == MoveType.BID else move.type


def _assert_storable(value: Any) -> None:
    """Assert that Postgres can store the value: it has no NUL and no lone surrogate."""
    assert "\\u0000" not in json.dumps(value, ensure_ascii=False).encode().decode().replace("\\\\", ""), "It has a NUL"


def _upper_cased(value: Any) -> Any:
    """Return a record with its keys and keywords in upper case."""
    if isinstance(value, dict):
        return {_upper_cased(key): item if key == "entropy" else _upper_cased(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_upper_cased(item) for item in value]
    return value.upper() if isinstance(value, str) and value.isascii() else value


TARGETS = {check.__name__: check for check in (typed_move, terminal_move, reply, json_text, record)}
