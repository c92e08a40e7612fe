"""Released functions that judged the text around a command by lists of words. The parser no longer calls them."""

import re

from games.engine.moves import Move
from games.mail.parse.courtesy import cores, is_courtesy
from games.mail.parse.moves import CALZA_NAMES, DUDO_NAMES, FACE, NUMBER, PALIFICO_NAMES, RESIGN_NAMES, read_move
from games.mail.parse.names import NO_NAMES, is_known

_CALLS = rf"{DUDO_NAMES}|{CALZA_NAMES}|{PALIFICO_NAMES}|{RESIGN_NAMES}"
_NAMED_MOVE = rf"{_CALLS}|\d{{1,4}}x\d\d?(?:'?s)?|{NUMBER} {FACE}|(?:bid|ставлю|ставка|make it) {NUMBER}"
_MOVE = re.compile(rf"\b(?:{_NAMED_MOVE})\b|^(?:or |no , )?{NUMBER}(?: , | |-|/){NUMBER}(?: \?)?$")
_HEDGE = re.compile(
    r"\?|n't\b|\b(?:not|no|never|dont|wont|cant|cannot|if|unless|when|maybe|perhaps|probably|might|should|would|could"
    r"|or|either|otherwise|else|think|не|нет|ни|если|когда|может|наверно|наверное|возможно|бы|ли|или|иначе)\b"
)
_CORRECTION = re.compile(
    r"\b(?:(?:scratch|strike|ignore|forget|cancel|disregard|undo) (?:that|this|it|the above|my)|take (?:that|it) back"
    r"|never ?mind|(?<!no )(?<!not )(?<!you )kidding|joking|jk|on second thoughts?|changed? my mind|i mean|meant"
    r"|make (?:that|it)$"
    r"|make that|wrong (?:game|bid|move|one|table|number)|i was wrong|(?:my|a|by) mistake|ошибся|ошиблась|не то$"
    r"|typo|correction|шучу|шутка|пошутила?|передумала?|опечатка|вернее|точнее|то есть)\b|\binstead$"
    r"|^(?:(?:oh|no|ah|hmm+|actually|but|ой|нет|хотя|а) (?:, )?)*+"
    r"(?:wait|hold on|hang on|w?h?oops|стоп|погоди(?:те)?|подожди(?:те)?|отмена|cancel|undo)"
    r"(?:$| , | no\b| нет\b)"
)
_SHORT_DOUBT = re.compile(
    r"(?:(?:or|but|well|actually|oh|sorry|hmm+|хотя|или|а|ой) (?:, )?)*+"
    r"(?:not|no|nope|nah|not really|not yet|(?:i'?m |i am )?not sure(?: yet)?|maybe(?: not)?|perhaps|or not|never"
    r"|i think|actually"
    r"|(?:should|can|may|shall) i|(?:is|would) (?:that|this|it) (?:be )?(?:allowed|legal|ok|okay|possible)"
    r"|next (?:round|turn|time)|нет|не|не надо|не уверена?|может быть|наверное|можно)(?: \?)*|\?(?: \?)*"
)
_NOT_MEANT = re.compile(
    r"\b(?:(?:don'?t|do not) (?:play|count|do|bid|call|send) (?:that|this|it)|not (?:my|a) (?:move|bid)"
    r"|(?:just|only) an example|what (?:does|do|would) (?:this|that|it|these) mean|what if|не считается"
    r"|это не (?:мой )?ход|что (?:это )?значит)\b|^(?:for example|например)$"
)
_PROVISO = re.compile(
    r"(?:(?:but|and|но|и) )?(?:only (?:if|when|after)|unless|otherwise|provided|as long as|or|только если|иначе|или)\b"
)
_IF = re.compile(r"(?:(?:but|and|но) )?(?:if|when|in case|если|когда)\b")
_EVERYDAY_IF = re.compile(
    r"(?:if|when|in case|если|когда) (?:you|we|in doubt|this|i (?:win|lose)|вы|ты|это|что)\b|when.*\?"
)
_OF_THE_GAME = re.compile(r"\b(?:\d\d?|bids?|raises?|higher|bluffing|lying|став\w+|постав\w+|повы\w+)\b")
_ABOUT_SOMETHING_ELSE = re.compile(
    r"\b(?:was|were|had|did|last (?:time|round|game|week)|earlier|yesterday|(?:you|he|she) (?:bid|said|called|have)"
    r"|i(?: have|'ve got| hold| rolled)|my job|suite|unit|room|floor|apt|office|street|road|ltd|inc|llc|gmbh"
    r"|был[аио]?|прошл\w+|вчера|у (?:меня|тебя|вас)|офис|ооо)\b"
    r"|\b(?:your|his|her|their|nice|good|great|bold|brave|lucky|no|don'?t(?: you dare)?(?: call)?"
    rf"|тво[яйие]|ваш[аие]?|отличн\w+|хорош\w+) (?:{_NAMED_MOVE})"
    r"|^(?:hi|hello|hey|dear|привет) jonti$"
)
_INTENTION = re.compile(
    r"\b(?:i'?ll|i'd|will|let'?s|rather|better|now|so|but|actually|instead|make|i (?:bid|call|say)|лучше|ставлю|но)\b"
)
_DISBELIEF = re.compile(
    r"\b(?:no way|(?:can'?t|cannot|don'?t|doesn'?t) (?:be|have|believe)|aren'?t|не может|не верю)\b"
)
_FACE_OR_NUMBER = re.compile(rf"(?:(?:no|sorry|нет) (?:, )?)?(?:{FACE}|{NUMBER})")


def mentions_move(sentence: str) -> bool:
    return bool(_MOVE.search(sentence))


def hedges(sentence: str) -> bool:
    return bool(_HEDGE.search(sentence))


def corrects(sentence: str) -> bool:
    """Return whether the sentence retracts what came before it."""
    return bool(_CORRECTION.search(sentence) or _SHORT_DOUBT.fullmatch(sentence) or _FACE_OR_NUMBER.fullmatch(sentence))


def qualifies(sentence: str) -> bool:
    """Return whether the sentence says that a command before or after it is not meant, or is conditional."""
    if _NOT_MEANT.search(sentence) or _PROVISO.match(sentence):
        return True
    return bool(_IF.match(sentence) and (_OF_THE_GAME.search(sentence) or not _EVERYDAY_IF.match(sentence)))


def may_be_an_order(sentence: str) -> bool:
    return bool(re.search(rf"\b(?:if|если) .{{0,30}}?\b(?:{NUMBER}|{FACE})", sentence))


def proposes_move(sentence: str) -> bool:
    return mentions_move(sentence) and bool(hedges(sentence) or _INTENTION.search(sentence))


def may_be_another_move(sentence: str, move: Move | None) -> bool:
    """Return whether the sentence names a move, ignoring talk of the past, a hand, other players or an address."""
    if not mentions_move(sentence):
        return False
    if hedges(sentence) and move and move in (read_move(found[0]) for found in _MOVE.finditer(sentence)):
        return True
    return not _ABOUT_SOMETHING_ELSE.search(sentence) or bool(_INTENTION.search(sentence))


def disbelieves_bid(sentence: str, *, before_call: bool) -> bool:
    """Return whether the sentence only explains a call, as "No way there are five sixes" and "Five sixes?" do."""
    disbelief = bool(_DISBELIEF.search(sentence)) or (before_call and sentence.endswith("?"))
    return disbelief and not re.search(_CALLS, sentence) and not _INTENTION.search(sentence)


def readings(phrase: str) -> list[str]:
    return [*cores(phrase), ""] if is_courtesy(phrase) else cores(phrase)


def is_only_courtesy(phrase: str) -> bool:
    return is_courtesy(phrase)


def without_name(sentence: str) -> str:
    found = re.search(r"(?:,| -) ?(\w+)[.! ]*$", sentence)
    return sentence[: found.start()] if found and is_known(found[1], NO_NAMES) else sentence
