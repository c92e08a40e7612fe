"""The commands that a reply can contain, and the phrases for those other than moves and orders."""

import re
from dataclasses import dataclass
from typing import dataclass_transform

from games.engine.moves import Move
from games.engine.orders import Order
from games.mail.parse.moves import NUMBER, number

_VACATION = r"(?:vacation|holiday|отпуск)"
_EVERY_BID = r"(?:every ?bid|each bid|all bids|каждая ставка|каждую ставку|все ставки)"
_LANGUAGE = r"(?:(?:set )?(?:language|lang|язык)(?: to)? )"
_ORDERS = r"(?:(?:my|all|all my|the|мои|все) )?(?:standing )?(?:orders?|приказы|приказов|распоряжения|распоряжений)"
_VACATION_LENGTH = re.compile(
    rf"{_VACATION} (?:for |на )?(?:(?P<count>{NUMBER}) ?|a |(?=\D))"
    r"(?:days?|d|день|дня|дней|дн|(?P<weeks>weeks?|w|недел[яиюь]|нед))?"
)
_TIMEZONE = re.compile(
    r"(?:(?:please|hi|hello|привет),? )?(?:set )?(?:my |мой )?"
    r"(?:time[ -]?zone|tz|часовой пояс|таймзона)(?: is| to| -)?(?: ?[:=] ?| )"
    r"[\"«“]?(?P<zone>[\w/+:'.-]+?(?: [\w/+:'.-]+?){0,2}?)[\"»”]?"
    r"(?:[ ,]+(?:please|thanks|пожалуйста|спасибо))?[ ,.!;]*",
    re.IGNORECASE,
)


@dataclass_transform(frozen_default=True)
class Command:
    """A subclass becomes a frozen dataclass."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)


class Play(Command):
    """`orders` are stored after the move is played."""

    move: Move
    orders: tuple[Order, ...] = ()


class SetOrders(Command):
    """An empty tuple cancels the existing orders."""

    orders: tuple[Order, ...]


class Ask(Command):
    """The text probably means `command`, which is carried out only if the player confirms it."""

    command: Play | SetOrders


class Say(Command):
    """The reply holds a chat message and nothing else. `Reply.chat` has its text."""


class Status(Command):
    pass


class Help(Command):
    pass


class Accept(Command):
    """A yes to whatever the mail asked: an invitation, a question, a pause or a rematch."""


class Decline(Command):
    pass


class NewGame(Command):
    """`players` are addresses and usernames, as typed. An option that was not given is None."""

    players: tuple[str, ...]
    turn_seconds: int | None = None
    dice: int | None = None
    preset: str | None = None


class Rematch(Command):
    pass


class Start(Command):
    pass


class ListGames(Command):
    pass


class Pause(Command):
    """With no `days`, it agrees to the pause that is proposed, or proposes one of the usual length."""

    days: int | None = None


class Resume(Command):
    pass


class Appeal(Command):
    text: str


class SetName(Command):
    """`name` is as typed, and may not be a valid username."""

    name: str


class SetQuietHours(Command):
    """Local times as HH:MM. Both are None to switch quiet hours off."""

    start: str | None
    end: str | None


class SetDigest(Command):
    """`at` is a local time as HH:MM, or None if none was given."""

    on: bool
    at: str | None = None


class AddAddress(Command):
    address: str


class RemoveAddress(Command):
    address: str


class SetTimezone(Command):
    """`text` is as the player typed it, and may not be a valid time zone."""

    text: str


class SetVacation(Command):
    """`days` is None when no length was given, and 0 to end a vacation."""

    days: int | None


class SetVacationUntil(Command):
    """The date may not exist. With no `year`, it is the next such date."""

    day: int
    month: int
    year: int | None = None


class SetLanguage(Command):
    code: str


class EveryBid(Command):
    on: bool


class Unsubscribe(Command):
    pass


class Subscribe(Command):
    pass


class Unclear(Command):
    """No command was recognised. The constants below are the possible reasons."""

    reason: str


EMPTY = Unclear("empty")  # The player wrote no text of their own.
UNKNOWN = Unclear("unknown")  # Text, but no command.
SEVERAL = Unclear("several")  # Two different commands.
DOUBTFUL = Unclear("doubtful")  # Negated, retracted, a question, or with a condition that we cannot parse.
NOT_ALONE = Unclear("not_alone")  # A resignation, a setting or another request, among other text.
BAD_NEW_GAME = Unclear("bad_new_game")  # It begins as `new game`, but the players or the options cannot be read.
BAD_TIME = Unclear("bad_time")  # A vacation, a pause, quiet hours or a digest, whose time or length cannot be read.

_PHRASES: dict[str, Command] = {
    r"help(?: me)?|commands|rules|помощь|помогите|справка|команды|правила": Help(),
    r"(?:game )?status|position|статус|позиция|состояние": Status(),
    r"(?:i )?(?:accept|join)(?: (?:the |your )?(?:game|invitation|invite))?|accepted|i'?ll join|i'?m in|count me in"
    r"|(?:я )?(?:принимаю|принять)(?: приглашение)?|(?:я )?(?:играю|присоединяюсь|в игре)|присоединиться": Accept(),
    r"(?:i )?decline(?: (?:the |your )?(?:invitation|invite))?|declined|count me out|not this time"
    r"|(?:я )?(?:отклоняю|отклонить)(?: приглашение)?|(?:я )?отказываюсь|отказаться|не в этот раз": Decline(),
    r"unsubscribe(?: me)?|stop (?:e-?mails?|mails?)|отписаться|отписка|отпишите меня": Unsubscribe(),
    rf"(?:no|cancel|clear|delete|без|нет|отменить|отмена|отмени|снять) {_ORDERS}|orders off": SetOrders(()),
    rf"{_VACATION}(?: on)?": SetVacation(None),
    rf"{_VACATION} (?:off|end|over|выкл|окончен|закончен)|(?:end|stop|cancel) (?:my )?{_VACATION}"
    r"|конец отпуска|(?:закончить|завершить|отменить) отпуск": SetVacation(0),
    rf"{_EVERY_BID}(?: (?:on|yes|вкл|включить|да))?": EveryBid(on=True),
    rf"{_EVERY_BID} (?:off|no|выкл|выключить|нет)": EveryBid(on=False),
    rf"{_LANGUAGE}?(?:(?:in )?english|английский|по-английски)|{_LANGUAGE}en": SetLanguage("en"),
    rf"{_LANGUAGE}?(?:(?:in )?russian|русский|по-русски)|{_LANGUAGE}ru": SetLanguage("ru"),
}
_ANSWERS: dict[str, Command] = {
    r"yes|yeah|yep|sure|да|согласен|согласна|конечно": Accept(),
    r"no|nope|нет": Decline(),
}


def _look_up(phrases: dict[str, Command], phrase: str) -> Command | None:
    return next((command for pattern, command in phrases.items() if re.fullmatch(pattern, phrase)), None)


def read_request(phrase: str) -> Command | None:
    if found := _VACATION_LENGTH.fullmatch(phrase):
        return SetVacation(number(found["count"] or "1") * (7 if found["weeks"] else 1))
    return _look_up(_PHRASES, phrase)


def read_answer(phrase: str) -> Command | None:
    """Return what a bare yes or no would mean to an invitation."""
    return _look_up(_ANSWERS, phrase)


def read_timezone(sentence: str) -> SetTimezone | None:
    """This takes the sentence as typed, not from `plain`, since a zone's name has capitals, signs and underscores."""
    found = _TIMEZONE.fullmatch(sentence) if len(sentence) <= 100 else None
    if not found or re.search(r"\b(?:is|are|was|not|не)\b", found["zone"]):
        return None
    return SetTimezone(found["zone"])
