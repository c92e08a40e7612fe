"""Deciding what a reply commands.

A command is carried out only if all the rest of the player's text is recognised as harmless. So a word that is on no
list can turn a move into a question, but never the reverse.
"""

import re
from dataclasses import replace

from games.engine.moves import MoveType
from games.engine.orders import MAX_ORDERS, Order
from games.mail.parse import commands
from games.mail.parse.chat import may_be_speech, split_chat
from games.mail.parse.commands import NOT_ALONE, SEVERAL, UNKNOWN, Ask, Command, Play, SetOrders, Unclear
from games.mail.parse.courtesy import GREETING, is_courtesy
from games.mail.parse.markup import CUT_SHORT
from games.mail.parse.mentions import mentions_move, mentions_palifico
from games.mail.parse.moves import read_possible_call
from games.mail.parse.names import NO_NAMES, Names, is_known
from games.mail.parse.requests import read_typed
from games.mail.parse.sentences import plain
from games.mail.parse.signatures import APPEAL, MAX_CHARS, has_only_mottos, own_text, split_at_signature
from games.mail.parse.statements import READ_ONLY, Statement, read_statements, with_addressee

__all__ = ["MAX_CHARS", "is_harmless", "read_command", "read_lines", "read_text", "unconfirmed"]


def read_command(text: str, names: Names = NO_NAMES) -> Command:
    """The text may have a signature, but no quote."""
    return read_lines(re.split(r"\r\n?|\n", text), names)[1]


def read_lines(lines: list[str], names: Names) -> tuple[str, Command, str]:
    """Return the player's own text, its command and its chat message."""
    text = own_text(lines, names)
    command, chat = read_text(text, names)
    # A slogan in a signature turns every move into a question. If it also spoiled the answer, its owner could not play.
    if command == NOT_ALONE and has_only_mottos(lines, names):
        answer, said = read_text(split_at_signature(text)[0], names)
        if isinstance(answer, commands.Accept | commands.Decline | commands.Unsubscribe | commands.Say):
            return text, answer, said
    return text, command, chat


def read_text(text: str, names: Names = NO_NAMES) -> tuple[Command, str]:
    """Return the command and the chat message in a text from `own_text`."""
    if not text:
        return commands.EMPTY, ""
    if CUT_SHORT in text.split("\n"):
        return UNKNOWN, ""
    names = with_addressee(text, names)
    if appeal := APPEAL.match(_without_opening(text, names)):
        return commands.Appeal(appeal.string[appeal.end() :]), ""
    body, afterthought = split_at_signature(text)
    meant = not may_be_speech(body)
    body, chat, clear = split_chat(body, names)
    if chat and not afterthought and is_harmless(body, names):
        alone = _read_body(chat, "", NO_NAMES)
        if _is_move(alone):
            return unconfirmed(alone), ""
        return commands.Say() if meant else Ask(commands.Say()), chat
    command = _read_body(body, afterthought, names)
    if not chat or isinstance(command, READ_ONLY):
        return command, ""
    if not _is_move(command) and not isinstance(command, Ask):
        return NOT_ALONE, ""
    return command if clear and meant else unconfirmed(command), chat


def unconfirmed(command: Command) -> Command:
    """Return what becomes of a command that has other text beside it."""
    if isinstance(command, Play | SetOrders) and _is_move(command):
        return Ask(command)
    return command if isinstance(command, (Ask, Unclear, *READ_ONLY)) else NOT_ALONE


def is_harmless(text: str, names: Names = NO_NAMES) -> bool:
    return all(is_courtesy(statement.text, names) for statement in read_statements(text, names))


def _is_move(command: Command | None) -> bool:
    """Orders count as a move here. A resignation does not."""
    if isinstance(command, Play):
        return command.move.type != MoveType.RESIGN
    return isinstance(command, SetOrders) and bool(command.orders)


def _is_opening(line: str, names: Names) -> bool:
    return line != "--" and is_courtesy(plain(line), names)


def _without_opening(text: str, names: Names) -> str:
    lines = text.split("\n")
    return "\n".join(lines[next((n for n, line in enumerate(lines) if not _is_opening(line, names)), 0) :])


def _read_body(body: str, afterthought: str, names: Names) -> Command:
    lines = _without_opening(body, names).split("\n")
    # A line that is only a name may be a player of a new game, so only courtesies without one are dropped.
    while len(lines) > 1 and is_courtesy(last := plain(lines[-1]), names, "banter") and not is_known(last, names):
        lines.pop()
    statements = read_statements(body, names)
    later = [replace(statement, certain=False, answer=None) for statement in read_statements(afterthought, names)]
    typed = read_typed("\n".join(lines))
    has_move = any(_is_move(statement.command) for statement in statements + later)
    if typed and typed != commands.SetVacation(None) and not (has_move and isinstance(typed, Unclear)):
        return unconfirmed(typed) if afterthought else typed
    if has_move:
        return _read_moves(statements + later, names, doubtful=bool(afterthought))
    command = _read_request(statements, names, hesitant="..." in body or "…" in body)
    return unconfirmed(command) if afterthought else command


def _read_moves(statements: list[Statement], names: Names, *, doubtful: bool) -> Command:
    given = [statement for statement in statements if _is_move(statement.command)]
    plays = [statement for statement in given if statement.move]
    stated = [statement for statement in plays if statement.certain]
    # Beside a move, "Five sixes?" and "No way" are remarks.
    plays = [s for s in plays if s.certain or not ("?" in s.text or read_possible_call(s.text))] or plays
    orders = _orders(given)
    moves = {statement.move for statement in stated}
    if len(orders) > MAX_ORDERS or any(s.move and s.certain and not _is_move(s.command) for s in statements):
        return SEVERAL
    if len(moves) > 1 and all(statement.certain and statement.core == statement.text for statement in statements):
        return SEVERAL
    first = statements.index(given[0])
    doubtful = doubtful or len(moves) > 1 or not _rest_is_harmless(statements, first, names)
    move = plays[-1].move if plays else None
    if move is None:
        return Ask(SetOrders(orders)) if doubtful else SetOrders(orders)
    if move.type == MoveType.BID and any(mentions_palifico(s.text) and not s.certain for s in statements):
        move = replace(move, palifico=True)
    # A call ends the round, so orders beside it suggest that it was not meant for now.
    if doubtful or (orders and (move.type != MoveType.BID or any(order.then == move for order in orders))):
        return Ask(Play(move, orders))
    return Play(move, orders)


def _orders(statements: list[Statement]) -> tuple[Order, ...]:
    lists = [statement.command.orders for statement in statements if isinstance(statement.command, Play | SetOrders)]
    return tuple(dict.fromkeys(order for orders in lists for order in orders))


def _rest_is_harmless(statements: list[Statement], first: int, names: Names) -> bool:
    """A yes, a no or a "hmm" is harmless only before the first move."""
    for index, statement in enumerate(statements):
        if statement.command:
            harmless = statement.certain and _is_move(statement.command) and not (statement.answer and index > first)
        elif index < first:
            harmless = bool(statement.answer) or is_courtesy(statement.text, names)
        else:
            harmless = is_courtesy(statement.text, names, "banter")
        if not harmless:
            return False
    return True


def _read_request(statements: list[Statement], names: Names, *, hesitant: bool) -> Command:
    """Read a text that has no move, other than a resignation."""
    meanings = [statement.command for statement in statements]
    if not any(meanings):
        meanings = [statement.answer for statement in statements]
    found = set(filter(None, meanings))
    if not found:
        return commands.DOUBTFUL if any(mentions_move(statement.text) for statement in statements) else UNKNOWN
    if len(found) > 1:
        return SEVERAL
    command = found.pop()
    first = meanings.index(command)
    # "Resign, haha" and "Vacation :)" are not meant, so these two allow no banter.
    costly = isinstance(command, Play) or command == commands.SetVacation(None)
    for index, (statement, meaning) in enumerate(zip(statements, meanings, strict=True)):
        kind = "polite" if costly else "opening" if index < first else "banter"
        rest = statement.text.replace(statement.core, "", 1) if meaning else statement.text
        taunt = statement.core == "resign" and (hesitant or _tells_another(statement, statements[:index]))
        if taunt or ((costly or not meaning) and not is_courtesy(rest, names, kind)):
            return command if isinstance(command, READ_ONLY) else NOT_ALONE
    return command


def _tells_another(statement: Statement, earlier: list[Statement]) -> bool:
    """As in "Resign, Bo!", "Please resign" and "Hi Bo. Resign!"."""
    greets_by_name = rf"(?:{GREETING})(?: ,)? (?!(?:all|everyone|perudo|there|again|всем)\b)\w"
    greeted = any(re.match(greets_by_name, before.text) for before in earlier)
    return greeted or statement.text.replace(" , ", " ") not in ("resign", "resign please")
