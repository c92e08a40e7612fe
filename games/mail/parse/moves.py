"""Parsing moves, with numbers in digits or words, and standing orders such as "dudo if 6 or more".

Each `read_` function takes a whole phrase from `sentences.plain`.
"""

import re

from games.engine.dice import FACES
from games.engine.moves import CALZA, DUDO, MAX_QUANTITY, Move, MoveType, bid
from games.engine.orders import ORDER_MOVES, Order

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
PALIFICO_NAMES = r"palifico|palafico|calzon|палифико|кальсон|кальзон|калзон"
RESIGN_NAMES = r"resign|сдаюсь|сдаться"

_I = r"(?:(?:i|(?:i think )?i(?:'?ll| will)|i'?m (?:going to|gonna)|i(?: want|'?d like| would like) to|let'?s|я) )?"
_SAY = (
    rf"{_I}(?:(?:bid|bet|call|say|play|try|raise(?: it| you)?(?: to)?|go(?: with| for)?|open(?: with)?|make it"
    r"|(?:i'?m |i am )?(?:bidding|calling|raising(?: to)?|going with)"
    r"|(?:here'?s |here is )?(?:my )?(?:bid|move|call)(?: is)?"
    r"|ставлю|поставлю|говорю|скажу|объявляю|хожу|(?:повышаю|поднимаю)(?: до)?|(?:моя )?ставка|(?:мой )?ход) )"
)
_CALL = re.compile(rf"(?:{_SAY}|я )?(?:(?P<dudo>(?:{DUDO_NAMES})(?: (?:{DUDO_NAMES}))*)|{CALZA_NAMES})(?: it is)?")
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
_EVERYDAY_DUDO = re.compile(r"doubt|(?:я )?не верю")

_IF = r"(?:if|when|если|при)"
_MOVE_FIRST = re.compile(rf"(.+?) {_IF} (.+)")
_SUBJECT = re.compile(
    r"^(?:(?:the )?(?:bid|quantity)(?: is| reaches| gets to)?|it'?s|it (?:is|reaches|gets to)"
    r"|(?:anyone|someone|anybody|somebody) bids|ставка|ставке|будет|поставят) "
)
_N = rf"(?P<n>{NUMBER})(?: (?P<face>{FACE}))?"
_OF = rf"(?: (?:(?P<last_face>{FACE})|dice|костей))?"
# A pattern, and the offsets from its number to the minimum and the maximum quantity. None means no bound.
_BOUNDS = [
    (re.compile(pattern + _OF), least, most)
    for pattern, least, most in (
        (rf"{_N}(?: (?:or|and|или|и) (?:more|higher|above|over|greater|up|больше|более|выше)| ?\+)", 0, None),
        (rf"{_N} (?:or|and|или|и) (?:less|fewer|lower|below|under|меньше|менее|ниже)", None, 0),
        (rf"(?:at least |>= ?|не меньше |не менее |от |минимум ){_N}", 0, None),
        (rf"(?:at most |up to |no more than |<= ?|не больше |не более |максимум ){_N}", None, 0),
        (rf"(?:(?:more|higher|greater) than |over |above |> ?|(?:больше|более|выше) (?:чем )?){_N}", 1, None),
        (rf"(?:(?:less|fewer|lower) than |under |below |< ?|(?:меньше|менее|ниже) (?:чем )?){_N}", None, -1),
        (rf"(?:exactly |ровно ){_N}", 0, 0),
    )
]
_RANGE = re.compile(rf"(?:between |from |от )?({NUMBER})(?: to | and | до |-)({NUMBER})(?: ({FACE}))?")
_MAX_ORDER_WORDS = 20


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
    """Return the move in a phrase such as "3 4" or "doubt", which could also be chat."""
    if _EVERYDAY_DUDO.fullmatch(phrase):
        return DUDO
    dice = read_dice(phrase, bare=True)
    return bid(*dice) if dice else None


def read_orders(phrase: str) -> tuple[Order, ...]:
    """Return the orders in a phrase, or none at all if the phrase contains anything else."""
    if not re.search(rf"\b{_IF}\b", phrase):
        return ()
    if order := _read_order(phrase.replace(" , ", " ")):
        return (order,)
    orders = [_read_order(piece) for piece in re.split(r" , (?:and )?| (?:and|и) (?=[^,]{1,30}? (?:if|если) )", phrase)]
    return tuple(filter(None, orders)) if all(orders) else ()


def _read_order(phrase: str) -> Order | None:
    words = phrase.split()
    if not 2 < len(words) <= _MAX_ORDER_WORDS:
        return None
    if not re.fullmatch(_IF, words[0]):
        found = _MOVE_FIRST.fullmatch(phrase)
        return _order(found[1], found[2]) if found else None
    cuts = ((" ".join(words[cut:]), " ".join(words[1:cut])) for cut in range(2, len(words)))
    readings = {_order(re.sub(r"^(?:then|то|тогда) ", "", move), condition) for move, condition in cuts} - {None}
    return readings.pop() if len(readings) == 1 else None


def _order(move_phrase: str, condition: str) -> Order | None:
    move = read_move(move_phrase)
    if move is None or move.type not in ORDER_MOVES or move.palifico:
        return None
    tests = _read_condition(_SUBJECT.sub("", condition))
    if tests is None:
        return None
    value, least, most = tests
    in_range = all(bound is None or 1 <= bound <= MAX_QUANTITY for bound in (least, most))
    if not in_range or value not in (None, *FACES) or (least or 1) > (most or MAX_QUANTITY):
        return None
    return Order(move, value, least, most)


def _read_condition(phrase: str) -> tuple[int | None, int | None, int | None] | None:
    """Return the face, and the least and greatest quantity."""
    if dice := read_dice(re.sub(r"^(?:exactly|ровно) ", "", phrase)):
        return dice[1], dice[0], dice[0]
    if re.fullmatch(FACE, phrase):
        return face(phrase), None, None
    if found := _RANGE.fullmatch(phrase):
        return face(found[3]) if found[3] else None, number(found[1]), number(found[2])
    for pattern, least, most in _BOUNDS:
        if (found := pattern.fullmatch(phrase)) and not (found["face"] and found["last_face"]):
            named, n = found["face"] or found["last_face"], number(found["n"])
            return (
                face(named) if named else None,
                None if least is None else n + least,
                None if most is None else n + most,
            )
    return None
