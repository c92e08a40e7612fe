"""Parsing standing orders, such as "dudo if 6 or more", in a whole phrase from `sentences.plain`."""

import re

from games.engine.dice import FACES
from games.engine.moves import MAX_QUANTITY
from games.engine.orders import ORDER_MOVES, Order
from games.mail.parse.moves import FACE, NUMBER, face, number, read_dice, read_move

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
