"""Recognising a person's name. A capital letter is not enough, since "Thanks, Kidding" has one too."""

import re

from games.mail.parse.first_names import FIRST_NAMES

Names = frozenset[str]  # The words of the sender's name, from `fold`.
NO_NAMES: Names = frozenset()

_WORD = re.compile(r"[^\W\d_]+")
_NAME_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|['’.-]){0,30}")
_PARTICLES = {"de", "del", "da", "di", "van", "von", "der", "den", "la", "le", "bin", "al", "x", "xx", "xxx"}
_LATIN = str.maketrans(
    dict(zip("абвгдеёзийклмнопрстуфхыэ", "abvgdeeziiklmnoprstufhie", strict=True))
    | {"ж": "zh", "ц": "ts", "ч": "ch", "ш": "sh", "щ": "sch", "ю": "iu", "я": "ia", "ь": "", "ъ": "", "y": "i"}
)
# These are a second check on text that already has the shape of a name or of a signature.
_RETRACTION = re.compile(
    r"\b(?:no(?!\.? ?\d)|nope|but|maybe|actually|instead|wait|hold|stop|oops|sorry|kidding|joking|joke|jk|wrong|ignore"
    r"|disregard"
    r"|cancel|undo|scratch|scrap|mistake|later|tomorrow|mind|thoughts?|bid|move|game|dice|meant?|that"
    r"|нет|но|хотя|лучше|стоп|погоди|шучу|шутка|отмена|передумала?|потом|завтра|ставлю|ход)\b",
    re.IGNORECASE,
)
_SPEECH = re.compile(
    r"n['’]t\b|\b(?:i|me|my|you|your|it|this|is|was|not|never|if|just|only|make|я|ты|это|не|если)\b", re.IGNORECASE
)


def fold(word: str) -> str:
    """Return a spelling in which "Юрий" and "Yuriy" are equal."""
    return word.casefold().translate(_LATIN).replace("kh", "h").replace("ii", "i")


def sender_names(display_name: str, address: str) -> Names:
    words = _WORD.findall(display_name[:100])[:6] or _WORD.findall(address.partition("@")[0])[:6]
    local = _WORD.findall(address.partition("@")[0].partition("+")[0])[:3]
    initials = [word[0] for word in words]
    forms = [*words, *local, *initials[:1], *initials[-1:], "".join(initials), "".join(initials[:1] + initials[-1:])]
    short = [word[:length] for word in words[:1] for length in range(3, len(word))]  # Rob, for Robert.
    return frozenset(fold(form) for form in forms + short if form and (len(form) == 1 or not is_speech(form)))


def retracts(text: str) -> bool:
    return bool(_RETRACTION.search(text))


def is_speech(text: str) -> bool:
    return retracts(text) or bool(_SPEECH.search(text))


def is_known(word: str, names: Names) -> bool:
    return fold(word) in names or word.casefold().replace("ё", "е") in FIRST_NAMES


def has_sender(text: str, names: Names) -> bool:
    """An initial counts only if the text has nothing but initials."""
    words = _WORD.findall(text)
    return any(fold(word) in names for word in [word for word in words if len(word) > 1] or words)


def is_name(text: str, names: Names) -> bool:
    """Return whether the text is a name, in which some word is the sender's or a common first name."""
    words = text.split()
    if not 0 < len(words) <= 5 or is_speech(text) or not all(map(_NAME_WORD.fullmatch, words)):
        return False
    shaped = all(word[0].isupper() or word in _PARTICLES or is_known(word.rstrip("."), names) for word in words)
    return shaped and (has_sender(text, names) or any(is_known(word, NO_NAMES) for word in _WORD.findall(text)))
