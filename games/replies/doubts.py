"""Signs that the words around a command may take it back. Each function takes a sentence in plain spelling."""

import re

from games.replies.moves import CALZA_NAMES, DUDO_NAMES, PALIFICO_NAMES, RESIGN_NAMES
from games.replies.numbers import FACE, NUMBER

_MOVE = re.compile(
    rf"\b(?:{DUDO_NAMES}|{CALZA_NAMES}|{PALIFICO_NAMES}|{RESIGN_NAMES}|\d{{1,2}}x\d(?:'?s)?|{NUMBER} {FACE}"
    rf"|(?:bid|ставлю|ставка) {NUMBER})\b|^{NUMBER}(?: , | |-|/){NUMBER}$"
)
_HEDGE = re.compile(
    r"\?|n't\b|\b(?:not|no|never|dont|wont|cant|cannot|if|unless|when|maybe|perhaps|probably|might|should|would|could"
    r"|or|either|otherwise|else|think|не|нет|ни|если|когда|может|наверно|наверное|возможно|бы|ли|или|иначе)\b"
)
_CORRECTION = re.compile(
    r"\b(?:(?:scratch|strike|ignore|forget|cancel|disregard|undo) (?:that|this|it|the above|my)|take (?:that|it) back"
    r"|never ?mind|kidding|joking|jk|on second thoughts?|changed? my mind|i meant?|make (?:that|it)|typo|correction"
    r"|instead|(?:don'?t|do not) (?:play|count|do|bid|call|send) (?:that|this|it)|not my (?:move|bid)"
    r"|(?:just|only) an example|шучу|шутка|пошутила?|передумала?|опечатка|вернее|точнее|то есть|вместо|не считается)\b"
    r"|^(?:(?:oh|no|ah|hmm+|actually|but|ой|нет|хотя|а) (?:, )?)*+(?:actually|wait|hold on|hang on|oops|стоп|погоди(?:те)?"
    r"|подожди(?:те)?|отмена|cancel|undo)(?:$| , | no\b| нет\b)"
)
_SHORT_DOUBT = re.compile(
    r"(?:(?:or|but|well|actually|oh|hmm+|хотя|или|а|ой) (?:, )?)*+"
    r"(?:not|no|nope|nah|not really|not yet|(?:i'?m |i am )?not sure(?: yet)?|maybe(?: not)?|perhaps|or not|never"
    r"|(?:should|can|may|shall) i|is (?:that|this|it) (?:allowed|legal|ok|okay|possible)"
    r"|нет|не|не надо|не уверена?|может быть|наверное|можно)(?: \?)*|\?(?: \?)*"
)
_CONDITION = re.compile(
    r"^(?:(?:but|and|но|и) )?(?:only (?:if|when|after)|unless|otherwise|provided|as long as|or|только если|иначе|или)\b"
    r"|^(?:(?:but|and|но) )?(?:if|when|in case|если|когда)\b.{0,60}"
    r"(?:\b\d\d?\b|\b(?:bids?|raises?|more|less|higher|so|not|goes|став\w+|постав\w+|повы\w+|больше|меньше)\b)"
)
_ABOUT_SOMETHING_ELSE = re.compile(
    r"\b(?:was|were|had|did|last (?:time|round|game|week)|earlier|yesterday|your|his|her|their|(?:you|he|she) (?:bid|said|called"
    r"|have)|nice|good|great|bold|brave|lucky|i(?: have|'ve got| hold| rolled)|my job|suite|unit|room|floor|apt|office|street"
    r"|road|ltd|inc|llc|gmbh|был[аио]?|прошл\w+|вчера|тво[яйие]|ваш[аие]?|у (?:меня|тебя|вас)|отличн\w+|хорош\w+|офис|ооо)\b"
)
_INTENTION = re.compile(
    r"\b(?:i'?ll|will|let'?s|rather|better|now|so|but|actually|i (?:bid|call|say)|лучше|ставлю|но)\b"
)
_FACE_OR_NUMBER = re.compile(rf"(?:(?:no|sorry|нет) (?:, )?)?(?:{FACE}|{NUMBER})")


def mentions_move(sentence: str) -> bool:
    return bool(_MOVE.search(sentence))


def hedges(sentence: str) -> bool:
    return bool(_HEDGE.search(sentence))


def corrects(sentence: str) -> bool:
    """Say whether this takes back what came before it."""
    return bool(_CORRECTION.search(sentence) or _SHORT_DOUBT.fullmatch(sentence) or _FACE_OR_NUMBER.fullmatch(sentence))


def sets_condition(sentence: str) -> bool:
    return bool(_CONDITION.search(sentence))


def may_be_another_move(sentence: str) -> bool:
    """Say whether this names a move, other than as plain talk of the past, of a hand or of an address."""
    return mentions_move(sentence) and not (_ABOUT_SOMETHING_ELSE.search(sentence) and not _INTENTION.search(sentence))
