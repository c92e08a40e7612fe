"""The polite and idle words that may share a sentence with a command."""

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
_IDLE = (
    r"please|pls|plz|ok|okay|alright|all right|(?:oh )?well|so|then|now|fine|hm+|um+|(?:ha)+h?|lol|gg|gl|all|everyone"
    r"|p ?s|this time|of course|good game|well played|have fun|here goes|go on|(?:my )?(?:standing )?orders(?= ,)"
    r"|пожалуйста|ок|ладно|хорошо|ну|тогда|итак|хм+|(?:ха)+|эх|что ж|всем|приказы(?= ,)"
)
# These are harmless only when a pause sets them apart.
_ASIDE = (
    r"yes|yeah|sure|right|best|no way|(?:you )?liar|you'?re (?:bluffing|lying)|i doubt (?:it|that)|beat that|take that"
    r"|i (?:don'?t|do not) believe (?:you|it|that)|my friend|mate|see you|i'?d love to|sounds (?:fun|good|great)"
    r"|(?:sorry|apologies) for the (?:delay|wait|late reply)|(?:thanks|thank you) for (?:the|your) (?:game|invit\w+)"
    r"|here you go|here it is|my turn|my (?:answer|reply)"
    r"|да|конечно|не верю|врешь|блефуешь|пока|с удовольствием|спасибо за (?:игру|приглашение)"
)
_NO_NAME = r"kidding|joking|later|tomorrow|yesterday|wait|help|status|off|завтра|потом|шучу|шутка"
_ANY = rf"(?:{_GREETING}|{_THANKS}|{_IDLE})"
_LEADING = re.compile(rf"{_ANY}(?: , | |$)")
_TRAILING = re.compile(rf"(?: ,)? (?:{_ANY}|xx+|xoxo)$")
_GREETS_NAMESAKE = re.compile(rf"(?:{_GREETING}|{_THANKS}) (?:{DUDO_NAMES}|{CALZA_NAMES})$")  # Jonti is also a name.
_CLAUSE = re.compile(rf"{_ASIDE}|{_ANY}|(?:{_GREETING}|{_THANKS})(?P<name>(?: [^\W\d]+){{1,2}})")
_NAME_AT_END = re.compile(r"(?:,| -) ?([A-ZА-ЯЁ][a-zа-яё]+)[.! ]*$")
_MOST_WORDS = 6


def readings(phrase: str) -> list[str]:
    """Return a phrase with ever less courtesy around it. The last is empty if it was all courtesy."""
    found = [phrase]
    for _ in range(_MOST_WORDS):
        first, _, after = phrase.partition(" , ")
        before, _, last = phrase.rpartition(" , ")
        if before and _is_courtesy(last):
            phrase = before
        elif after and _is_courtesy(first):
            phrase = after
        elif (leading := _LEADING.match(phrase)) and not _GREETS_NAMESAKE.match(phrase):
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
    """Drop whoever is addressed or signs at the end, as in "Dudo, Bo!"."""
    found = _NAME_AT_END.search(sentence)
    if "resign" in sentence.lower():  # "Resign, Bo!" is a taunt.
        return sentence
    if not found or hedges(name := found[1].lower()) or mentions_move(name) or re.fullmatch(_NO_NAME, name):
        return sentence
    return sentence[: found.start()]


def _is_courtesy(clause: str) -> bool:
    found = _CLAUSE.fullmatch(clause)
    return bool(found and not (found["name"] and (hedges(found["name"]) or mentions_move(found["name"]))))
