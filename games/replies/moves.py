"""The phrases that are a move. Each function takes a whole phrase in plain spelling."""

import re

from games.engine.dice import FACES
from games.engine.moves import CALZA, DUDO, MAX_QUANTITY, Move, MoveType, bid
from games.replies.numbers import FACE, NUMBER, face, number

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


def read_faint_move(phrase: str) -> Move | None:
    """Return the move in words that could as well be chat, were there any chat around them."""
    if _EVERYDAY_DUDO.fullmatch(phrase):
        return DUDO
    dice = read_dice(phrase, bare=True)
    return bid(*dice) if dice else None
