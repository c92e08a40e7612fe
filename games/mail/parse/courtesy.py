"""Greetings, thanks and filler words, which may appear in the same sentence as a command."""

import re

from games.mail.parse.doubts import hedges, mentions_move
from games.mail.parse.moves import CALZA_NAMES, DUDO_NAMES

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
