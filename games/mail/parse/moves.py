"""Parsing moves, with numbers in digits or words.

Each `read_` function takes a whole phrase from `sentences.plain`.
"""

import re

from games.engine.dice import FACES
from games.engine.moves import CALZA, DUDO, MAX_QUANTITY, Move, MoveType, bid

_ONE_TO_NINETEEN = (
    "one один одна одну одного",
    "two два две двух",
    "three три трех",
    "four четыре четырех",
    "five пять пяти",
    "six шесть шести",
    "seven семь семи",
    "eight восемь восьми",
    "nine девять девяти",
    "ten десять десяти",
    "eleven одиннадцать",
    "twelve двенадцать",
    "thirteen тринадцать",
    "fourteen четырнадцать",
    "fifteen пятнадцать",
    "sixteen шестнадцать",
    "seventeen семнадцать",
    "eighteen восемнадцать",
    "nineteen девятнадцать",
)
_TWENTY_TO_SIXTY = ("twenty двадцать", "thirty тридцать", "forty сорок", "fifty пятьдесят", "sixty шестьдесят")
_UNITS = {word: value for value, words in enumerate(_ONE_TO_NINETEEN, 1) for word in words.split()}
_TENS = {word: 10 * value for value, words in enumerate(_TWENTY_TO_SIXTY, 2) for word in words.split()}
_DIGITS = "|".join(word for word, value in _UNITS.items() if value < 10)
_FACE_NAMES = (
    r"one'?s|aces?|единиц[аыу]?|единич(?:к[аиу]|ек)|туз(?:а|ы|ов)?",
    r"two'?s|deuces?|дво(?:йк[аиу]|ек)",
    r"three'?s|тро(?:йк[аиу]|ек)",
    r"four'?s|четвер(?:к[аиу]|ок)",
    r"five'?s|пятер(?:к[аиу]|ок)",
    r"six(?:es|'?s)|шестер(?:к[аиу]|ок)",
)

# The quantifier is possessive, so that "twenty one" is never read as twenty ones.
NUMBER = rf"(?:[0-9]{{1,4}}|(?:{'|'.join(_TENS)})(?:[ -](?:{_DIGITS})\b)?+|(?:{'|'.join(_UNITS)})\b)"
# A word that can only be a face, never a quantity.
FACE = rf"(?:{'|'.join(_FACE_NAMES)}|[0-9](?:'?s|-?(?:к[аиу]|ок|ек)))"

DUDO_NAMES = r"dudo+|doo-? ?doo+|doodo|dudoo|dudu|дудо|дуду"
CALZA_NAMES = r"calza|calzo|jonti|jontie|jonty|кальса|кальза|калза|кальца|джонти|йонти|хонти"
PALIFICO_NAMES = (
    r"palifico|palafico|calzon|палифико|кальсон|кальзон|калзон|obligo|obliga[dr]o?|maputo|maputa|мапут[оа]|облиго"
)
RESIGN_NAMES = r"resign|сдаюсь|сдаться"

_I = r"(?:(?:i|(?:i think )?i(?:'?ll| will)|i'?m (?:going to|gonna)|i(?: want|'?d like| would like) to|let'?s|я) )?"
_SAY = (
    rf"{_I}(?:(?:bid|bet|call|say|play|try|raise(?: it| you)?(?: to)?|go(?: with| for)?|open(?: with)?"
    r"|start with|opening bid|make it"
    r"|(?:i'?m |i am )?(?:bidding|calling|raising(?: to)?|going(?: with| for)?|upping it to)"
    r"|put me down for|risk(?: an?)?"
    r"|(?:here'?s |here is )?(?:my )?(?:bid|move|call)(?: is)?"
    r"|пусть будет|рискну|ставлю|поставлю|говорю|скажу|объявляю|хожу"
    r"|(?:повышаю|поднимаю)(?: до)?|(?:моя )?ставка|(?:мой )?ход) )"
)
_THE_BID = r"(?: (?:it|that|bs|bullshit|(?:your|the|that) (?:bid|bluff)))?"
EVERYDAY_DUDO = (
    rf"(?:call|challenge|doubt){_THE_BID}|(?:i'?m |i am )?calling{_THE_BID}|(?:you )?liar|bluff"
    r"|(?:you'?re|you are) (?:bluffing|lying|a liar)|(?:i )?(?:don'?t|do not) believe (?:you|it|that)"
    r"|не верю|вскрываемся|вскрываю(?:сь)?|вскрывай(?:ся)?|вскрываться|(?:ты )?(?:врешь|блефуешь)|блеф"
)
EVERYDAY_CALZA = r"spot[ -]?on|(?:it )?exact|dead on|в точку"
_CALL = re.compile(
    rf"(?:{_SAY}|{_I})(?:(?P<dudo>(?:{DUDO_NAMES})(?: (?:{DUDO_NAMES}))*|{EVERYDAY_DUDO})"
    rf"|{CALZA_NAMES}|{EVERYDAY_CALZA})(?: it is| on (?:that|you))?"
)
_RESIGN = re.compile(rf"{_I}(?:{RESIGN_NAMES})(?: (?:from )?(?:the|this) game)?")
_PALIFICO = rf"(?:(?:(?:i )?declare|with|and) )?(?:{PALIFICO_NAMES})"
_BID = re.compile(
    rf"(?:{_SAY})?(?P<before>{_PALIFICO} (?:and |with )?)?(?:{_SAY})?(?P<dice>.+?)"
    rf"(?P<after> {_PALIFICO})?(?: it is)?"
)
_DICE = re.compile(
    rf"({NUMBER})(?: ?[xх] ?| (?:times|by|на|по) )({FACE}|{NUMBER})|({NUMBER})(?: of | |-(?=\D))({FACE})"
)
_TWO_NUMBERS = re.compile(rf"({NUMBER}) ({NUMBER})")
_BID_WORD = re.compile(rf"\b(?:bid|bidding|raise|ставлю|ставка|{PALIFICO_NAMES})\b")
_POSSIBLE_DUDO = re.compile(
    r"no way|nonsense|rubbish|bullshit|bs|lies?|(?:i |i'?ll )?call you|liar,? liar.*|проверяю|prove it"
    r"|show (?:me|them|'?em|your dice)|lift(?: (?:them|'?em|the cups))?"
    r"|too (?:high|many)|сомневаюсь|не может быть|вранье|ложь|врун|лжец|покажи|показывай|открываем(?:ся)?"
)
_POSSIBLE_CALZA = re.compile(rf"(?:{_SAY})?(?:exactly|precisely|bang on|on the nose|точно|ровно|точняк)")


def number(text: str) -> int:
    """Return the value of text that matches NUMBER."""
    if text.isdigit():
        return int(text)
    return sum(_UNITS.get(word) or _TENS[word] for word in re.split("[ -]", text))


def face(text: str) -> int:
    """Return the value of text that matches FACE or NUMBER, which may be outside 1 to 6."""
    for value, names in enumerate(_FACE_NAMES, 1):
        if re.fullmatch(names, text):
            return value
    return int(text[0]) if re.fullmatch(FACE, text) else number(text)


def read_dice(phrase: str, *, bare: bool = False) -> tuple[int, int] | None:
    """Return a quantity and a face. Two bare numbers count only if `bare`."""
    phrase = re.sub(r"^(?:a )?pair of |^пара |^пару ", "2 ", phrase)
    found = _DICE.fullmatch(phrase) or (_TWO_NUMBERS.fullmatch(phrase) if bare else None)
    if not found:
        return None
    how_many, of_what = filter(None, found.groups())
    quantity, value = number(how_many), face(of_what)
    return (quantity, value) if 1 <= quantity <= MAX_QUANTITY and value in FACES else None


def read_move(phrase: str) -> Move | None:
    if call := _CALL.fullmatch(phrase):
        return DUDO if call["dudo"] else CALZA
    if _RESIGN.fullmatch(phrase):
        return Move(MoveType.RESIGN)
    found = _BID.fullmatch(phrase)
    if found and (dice := read_dice(found["dice"], bare=bool(_BID_WORD.search(phrase)))):
        return bid(*dice, palifico=bool(found["before"] or found["after"]))
    return None


def read_loose_move(phrase: str) -> Move | None:
    """Return the move in a phrase such as "3 4", which is one only if it stands alone."""
    dice = read_dice(phrase, bare=True)
    return bid(*dice) if dice else None


def read_possible_call(phrase: str) -> Move | None:
    """Return the call in a phrase such as "exactly" or "no way", which is as likely to be a remark."""
    if _POSSIBLE_DUDO.fullmatch(phrase):
        return DUDO
    return CALZA if _POSSIBLE_CALZA.fullmatch(phrase) else None
