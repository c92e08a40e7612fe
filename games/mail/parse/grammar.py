"""Parsing what a player wrote into one command. Anything ambiguous gives `Unclear`, never a guess.

A sentence is a command only if all of it matches, apart from greetings and filler words. Any other sentence is chat,
which is ignored unless it may retract the command, make it conditional, or name another move.
"""

import re
from dataclasses import dataclass
from enum import Enum, auto

from games.engine.moves import CALZA, DUDO
from games.engine.orders import MAX_ORDERS
from games.mail.parse import doubts
from games.mail.parse.commands import (
    DOUBTFUL,
    EMPTY,
    SEVERAL,
    UNKNOWN,
    Appeal,
    Ask,
    Command,
    Help,
    Play,
    Say,
    SetOrders,
    Status,
)
from games.mail.parse.doubts import hedges, mentions_move
from games.mail.parse.moves import CALZA_NAMES, DUDO_NAMES, read_loose_move, read_move, read_orders
from games.mail.parse.requests import read_answer, read_request, read_typed
from games.mail.parse.sentences import plain, sentences

MAX_CHARS = 12_000
_MAX_COMMAND_CHARS = 600

# Greetings, thanks and filler words may appear in the same sentence as a command.
_GREETING = (
    r"hi|hello|hey|dear|good (?:morning|afternoon|evening)|morning|hola|hallo|bonjour"
    r"|привет|здравствуй(?:те)?|добрый (?:день|вечер)|доброе утро"
)
_THANKS = (
    r"(?:many )?thanks(?: a lot)?|thank you(?: very much)?|thx|ty|cheers|(?:best |kind )?regards|good luck|sorry|bye"
    r"|nice try|your (?:turn|move|go)|over to you"
    r"|(?:большое )?спасибо|удачи|с уважением|(?:твой|ваш) ход|извини(?:те)?"
)
_FILLER = (
    r"please|pls|plz|ok|okay|alright|all right|(?:oh )?well|so|then|now|fine|hm+|um+|(?:ha)+h?|lol|gg|gl|all|everyone"
    r"|p ?s|this time|of course|good game|well played|have fun|here goes|go on|(?:my )?(?:standing )?orders(?= ,)"
    r"|пожалуйста|ок|ладно|хорошо|ну|тогда|итак|хм+|(?:ха)+|эх|что ж|всем|приказы(?= ,)"
)
# These are ignored only when punctuation separates them from the rest of the sentence.
_ASIDE = (
    r"yes|yeah|sure|right|best|no way|(?:you )?liar|you'?re (?:bluffing|lying)|i doubt (?:it|that)|beat that|take that"
    r"|i (?:don'?t|do not) believe (?:you|it|that)|my friend|mate|see you|i'?d love to|sounds (?:fun|good|great)"
    r"|(?:sorry|apologies) for the (?:delay|wait|late reply)|(?:thanks|thank you) for (?:the|your) (?:game|invit\w+)"
    r"|here you go|here it is|my turn|my (?:answer|reply)"
    r"|да|конечно|не верю|врешь|блефуешь|пока|с удовольствием|спасибо за (?:игру|приглашение)"
)
_NOT_A_NAME = r"kidding|joking|later|tomorrow|yesterday|wait|help|status|off|завтра|потом|шучу|шутка"
_ANY = rf"(?:{_GREETING}|{_THANKS}|{_FILLER})"
_LEADING = re.compile(rf"{_ANY}(?: , | |$)")
_TRAILING = re.compile(rf"(?: ,)? (?:{_ANY}|xx+|xoxo)$")
_GREETING_WITH_CALL_AS_NAME = re.compile(
    rf"(?:{_GREETING}|{_THANKS}) (?:{DUDO_NAMES}|{CALZA_NAMES})$"
)  # Jonti is also a name.
_CLAUSE = re.compile(rf"{_ASIDE}|{_ANY}|(?:{_GREETING}|{_THANKS})(?P<name>(?: [^\W\d]+){{1,2}})")
_NAME_AT_END = re.compile(r"(?:,| -) ?([A-ZА-ЯЁ][a-zа-яё]+)[.! ]*$")
_MAX_COURTESIES = 6


class _Kind(Enum):
    COMMAND = auto()
    LOOSE_MOVE = auto()  # Such as "3 4", which counts as a move only if the reply has no chat.
    ANSWER = auto()  # Yes or no, which counts only if the reply has no command.
    CHAT = auto()


@dataclass(frozen=True, slots=True)
class _Sentence:
    text: str
    kind: _Kind = _Kind.CHAT
    command: Command = UNKNOWN


def read_command(text: str) -> Command:
    return read_text(text)[0]


def read_text(text: str) -> tuple[Command, str]:
    """Return the command and the chat message."""
    if found := re.match(r"(?is)(?:appeal|апелляция)\b[\s:,.-]*(.*)", text):
        return Appeal(found[1]), ""
    say = re.compile(r"(?im)^(?:say|скажи|чат):? (.+)")
    chat, rest = " ".join(say.findall(text)), say.sub("", text)
    if chat and not rest.strip():
        return (Ask(Play(move)), "") if (move := read_move(plain(chat))) else (Say(), chat)
    command = read_typed(rest) or _read_command(rest)
    return command, chat if isinstance(command, Play | SetOrders) else ""


def _read_command(text: str) -> Command:
    if not text.strip():
        return EMPTY
    if len(text) > MAX_CHARS:
        return UNKNOWN
    parsed = [sentence for sentence in map(_read_sentence, sentences(text)) if sentence.text]
    chat = [sentence.text for sentence in parsed if sentence.kind == _Kind.CHAT]
    candidates = [sentence for sentence in parsed if sentence.kind in (_Kind.COMMAND, _Kind.LOOSE_MOVE)]
    candidates = candidates or [sentence for sentence in parsed if sentence.kind == _Kind.ANSWER]
    if not candidates:
        return _why_unclear(chat)
    command = _combine([sentence.command for sentence in candidates])
    if command == SEVERAL or isinstance(command, Help | Status):
        return command
    if all(sentence.kind == _Kind.LOOSE_MOVE for sentence in candidates) and not all(map(is_only_courtesy, chat)):
        return UNKNOWN
    return _reason_to_reject(command, parsed, candidates) or command


def _reason_to_reject(command: Command, parsed: list[_Sentence], candidates: list[_Sentence]) -> Command | None:
    first = parsed.index(candidates[0])
    before = [sentence.text for sentence in parsed[:first]]
    after = [sentence.text for sentence in parsed[first:] if sentence not in candidates]
    if any(map(doubts.corrects, after)) or any(map(doubts.qualifies, before + after)):
        return DOUBTFUL
    if isinstance(command, SetOrders) and any(map(doubts.may_be_an_order, before + after)):
        return DOUBTFUL
    move = command.move if isinstance(command, Play) else None
    if move in (DUDO, CALZA):
        before = [text for text in before if not doubts.disbelieves_bid(text, before_call=True)]
        after = [text for text in after if not doubts.disbelieves_bid(text, before_call=False)]
    if other_moves := [text for text in before + after if doubts.may_be_another_move(text, move)]:
        return DOUBTFUL if any(map(doubts.hedges, other_moves)) else SEVERAL
    return None


def _read_sentence(sentence: str) -> _Sentence:
    text = plain(sentence)
    if len(text) > _MAX_COMMAND_CHARS:
        return _Sentence(text)
    if zone := read_typed(sentence):
        return _Sentence(text, _Kind.COMMAND, zone)
    phrases = list(dict.fromkeys([*readings(text), *readings(plain(without_name(sentence)))]))
    for phrase in phrases:
        if command := _read_phrase(phrase):
            return _Sentence(text, _Kind.COMMAND, command)
    for phrase in phrases:
        if move := read_loose_move(phrase):
            return _Sentence(text, _Kind.LOOSE_MOVE, Play(move))
    answers = {answer for answer in map(read_answer, [*phrases, *text.split(" , ")]) if answer}
    if len(answers) == 1 and any(map(read_answer, phrases)):
        return _Sentence(text, _Kind.ANSWER, answers.pop())
    return _Sentence(text)


def _read_phrase(phrase: str) -> Command | None:
    if orders := read_orders(phrase):
        return SetOrders(orders)
    unbroken = phrase.replace(" , ", " ")
    if move := read_move(unbroken):
        return Play(move)
    if unbroken.rstrip(" ?") != unbroken:
        asked = read_request(unbroken.rstrip(" ?"))
        return asked if isinstance(asked, Help | Status) else None
    if request := read_request(unbroken):
        return request
    moves = [read_move(piece) for piece in phrase.replace(" and ", " , ").replace(" и ", " , ").split(" , ")]
    return _combine([Play(move) for move in moves if move]) if all(moves) else None


def _combine(commands: list[Command]) -> Command:
    lists = [command.orders for command in commands if isinstance(command, SetOrders) and command.orders]
    if len(lists) == len(commands):
        orders = tuple(dict.fromkeys(order for given in lists for order in given))
        return SetOrders(orders) if len(orders) <= MAX_ORDERS else SEVERAL
    plays = [command for command in commands if isinstance(command, Play)]
    if len(plays) == 1 and lists and len(lists) + 1 == len(commands):
        return Play(plays[0].move, tuple(order for given in lists for order in given))
    return commands[0] if len(set(commands)) == 1 else SEVERAL


def _why_unclear(chat: list[str]) -> Command:
    return DOUBTFUL if any(doubts.mentions_move(text) and doubts.hedges(text) for text in chat) else UNKNOWN


def readings(phrase: str) -> list[str]:
    """Return the phrase, then each result of stripping one more courtesy from it. The last is "" if nothing remains."""
    found = [phrase]
    for _ in range(_MAX_COURTESIES):
        first, _, after = phrase.partition(" , ")
        before, _, last = phrase.rpartition(" , ")
        if before and _is_courtesy(last):
            phrase = before
        elif after and _is_courtesy(first):
            phrase = after
        elif (leading := _LEADING.match(phrase)) and not _GREETING_WITH_CALL_AS_NAME.match(phrase):
            phrase = phrase[leading.end() :]
        elif _TRAILING.search(phrase):
            phrase = _TRAILING.sub("", phrase)
        else:
            break
        found.append(phrase)
    return found


def is_only_courtesy(phrase: str) -> bool:
    rest = readings(phrase)[-1]
    return not rest or rest.isalpha() or _is_courtesy(phrase)


def without_name(sentence: str) -> str:
    """Remove a trailing name, whether of the addressee or the sender, as in "Dudo, Bo!"."""
    found = _NAME_AT_END.search(sentence)
    if "resign" in sentence.lower():  # "Resign, Bo!" is a taunt.
        return sentence
    if not found or hedges(name := found[1].lower()) or mentions_move(name) or re.fullmatch(_NOT_A_NAME, name):
        return sentence
    return sentence[: found.start()]


def _is_courtesy(clause: str) -> bool:
    found = _CLAUSE.fullmatch(clause)
    return bool(found and not (found["name"] and (hedges(found["name"]) or mentions_move(found["name"]))))
