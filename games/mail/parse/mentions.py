"""Finding a likely move inside a sentence from `sentences.plain`.

Such a move is only ever asked about. The words listed here avoid silly questions, and nothing is played by them.
"""

import re

from games.engine.moves import Move, MoveType
from games.mail.parse import moves
from games.mail.parse.moves import FACE, NUMBER, read_loose_move, read_move

_CALLS = rf"{moves.DUDO_NAMES}|{moves.CALZA_NAMES}"
_DICE = rf"(?<![\d.-])\d{{1,4}}x\d\d?(?:'?s)?|{NUMBER} (?:of )?{FACE}"
_NAMED = re.compile(rf"\b(?:{_CALLS}|{moves.PALIFICO_NAMES}|{moves.RESIGN_NAMES}|{_DICE})\b")
_LIKELY = re.compile(
    rf"\b(?:{_CALLS}|{_DICE}|не верю|вскрыва\w+|spot on|в точку|(?:bid|ставлю|ставка) {NUMBER} {NUMBER})\b"
    rf"|(?:^|\b(?:i|i'll|will|to|actually|but|just|rather|so|think|лучше|тогда) )"
    rf"(?P<everyday>{moves.EVERYDAY_DUDO}|{moves.EVERYDAY_CALZA})(?: instead| then| now| after all)?$"
    rf"|(?:^|\b(?:it|that|actually|mean|meant|лучше) )(?P<numbers>{NUMBER} {NUMBER})(?: instead)?$"
)
_NOT_PROPOSED = re.compile(
    r"n't\b|\b(?:not|no|never|dont|wont|cant|cannot|was|were|had|did|said|called|almost|nearly|your|his|her|their"
    r"|(?:you|he|she) (?:bid|have)|i(?: have|'ve got| hold| rolled)|hi|hello|dear|for the"
    r"|не|ни|был[аио]?|сказала?|у (?:меня|тебя|вас)|тво[яйие]|ваш[аие]?|привет)\b"
)
_PAST = re.compile(r"\b(?:was|were|last (?:time|round|game|week)|yesterday|word|means?|был[аио]?|вчера|слово|значит)\b")
_CONDITION = re.compile(r"\b(?:if|unless|если)\b")
_PALIFICO = re.compile(rf"\b(?:{moves.PALIFICO_NAMES})\b")
_ALTERNATIVES = re.compile(rf"(?:{_CALLS}|{_DICE}) (?:, )?(?:or|или) ")


def mentions_move(sentence: str) -> bool:
    """Only words that have no everyday meaning count, and bids."""
    return bool(_NAMED.search(sentence))


def mentions_palifico(sentence: str) -> bool:
    return any(_PALIFICO.search(clause) and not _NOT_PROPOSED.search(clause) for clause in sentence.split(" , "))


def likely_move(sentence: str) -> Move | None:
    """Return the last move that the sentence may propose. It is never a resignation."""
    if _CONDITION.search(sentence) or _ALTERNATIVES.search(sentence):
        return None
    likely = None
    for clause in re.sub(r"^no (?=i mean)", "", sentence).split(" , "):
        for found in _LIKELY.finditer(clause):
            move = read_move(found["everyday"] or found[0]) or read_loose_move(found["numbers"] or "")
            if not move or _NOT_PROPOSED.search(clause, 0, found.start()) or _PAST.search(clause, found.end()):
                continue
            if move.type == MoveType.BID or "?" not in clause:
                likely = move
    return likely
