"""Splitting text into sentences, and normalising their spelling."""

import re
import unicodedata

from games.mail.parse.decoding import visible
from games.mail.parse.moves import PALIFICO_NAMES

SMILE = "☺"  # It stands for a smiley or a friendly emoji. Any other emoji is kept, as an unknown word.
WRAPPED_LENGTH = 55

_FRIENDLY = frozenset("☺🙂😀😃😄😁😆😅😂🤣😊😉😎😇😈😏😘🥰😍🤗😬🤞👍👋👌💪🙏🙌👏✌🎲🍀🎉🔥✨❤♥🎄🍻🍺☕🏻🏼🏽🏾🏿")
_SIGNS = str.maketrans(
    {
        **dict.fromkeys("×✕✖⨯", "x"),
        **dict.fromkeys("‘’ʼ`´", "'"),
        **dict.fromkeys("‐‑−–", "-"),
        **dict.fromkeys("❓❔¿؟⁉‽", "?"),
        **dict.fromkeys("❌🚫⛔🙅", " not "),
        **dict.fromkeys("\ufe0e\ufe0f\u20e3¡", ""),
        **dict.fromkeys("¹²³⁴⁵⁶⁷⁸⁹⁰", "^"),
        **{face: f" {value}s " for value, face in enumerate("⚀⚁⚂⚃⚄⚅", 1)},
        **{"。": ". ", "—": " - ", "≥": ">=", "≤": "<="},
    }
)
# Unicode normalisation takes quadratic time on a long run of combining marks, so such a run is split with spaces.
_RUN_OF_ACCENTS = re.compile(r"(?:[^\w\0-\x7f]|[\uff9e\uff9f]){100}")
_SMILEY = re.compile(
    r"(?<!\d)[:;=]-?(?:[()]++|[DPp]\b)|(?<=\d)[:;]-?[()]++|(?<!\S)(?<!if )(?:[xX]D|<3|\^_?\^|:/)(?!\S)"
)
_ABBREVIATION = re.compile(r"\b(e\.g|i\.e|vs|st|напр)\.", re.IGNORECASE)
_END = re.compile(r"(?<=[.!?;])(?<![ .]\.)\s+(?![?!])|(?<=[^\W\d][!])(?=\w)")
_ELLIPSIS = re.compile(r"\.{2,}+(?![?!])\s*+")
_UNFINISHED = re.compile(
    r"\b(?:a|an|the|of|if|unless|or|and|than|would|should|could|might|may|will|say|said|says|called|was|about|maybe"
    r"|perhaps|i|have|has|is it|(?:i|to|you|he|she|should|\w+'s) (?:bid|call)|у (?:меня|тебя|вас)"
    r"|бы|если|или|сказала?|может)$",
    re.IGNORECASE,
)
_NEGATING = re.compile(r"(?:\b(?:not|never|to|не)|n't)$", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^ ?\d\d?[.)] (?=.{0,40}\b(?:if|если) )", re.IGNORECASE | re.MULTILINE)
_DECLARATION = re.compile(rf"^ ?({PALIFICO_NAMES}|calzón|palífico)[!.\s]++", re.IGNORECASE | re.MULTILINE)
_CONTINUES = re.compile(r"(?:if|unless|when|or|from|is|was|would|means|если|или|когда)\b")
_CLAUSE_BREAK = re.compile(r"[,;()\[\]]|(?<!\d):|:(?!\d)|(?<!\S)-++(?!\S)|(?<!\w)-++(?!\d)|[•·]")
_DECORATION = re.compile(r"""[*_"«»“”„]|(?<!\w)'|'(?!\w)|!|\.(?!\d)|(?<!\S)/(?=[a-z])""")


def sentences(text: str) -> list[str]:
    """Return the sentences, with their letter case kept. A line break ends a sentence unless it clearly continues."""
    text = visible(re.sub("\r\n?", "\n", text)).replace("…", "...").translate(_SIGNS)
    text = unicodedata.normalize("NFKC", _RUN_OF_ACCENTS.sub(r"\g<0> ", text))
    text = _ABBREVIATION.sub(lambda found: found[1].replace(".", ""), _SMILEY.sub(SMILE, text))
    text = "".join(f" , {SMILE if sign in _FRIENDLY else sign} , " if _is_emoji(sign) else sign for sign in text)
    text = _DECLARATION.sub(r"\1 ", _LIST_NUMBER.sub("", text))
    runs: list[list[str]] = []
    previous = ""
    gap = False
    for line in (" ".join(line.split()) for line in _ELLIPSIS.sub("\n", text).splitlines()):
        if line and previous and _runs_on(previous, line, gap=gap):
            runs[-1].append(line)
        elif line:
            runs.append([line])
        previous, gap = line or previous, not line
    return [sentence for run in runs for sentence in _END.split(" ".join(run))]


def _is_emoji(sign: str) -> bool:
    return sign > "\u2000" and sign != "\ufffd" and unicodedata.category(sign) in ("So", "Sk")


def is_unfinished(line: str) -> bool:
    """Return whether the line ends in a word that seldom ends a sentence."""
    return bool(_UNFINISHED.search(line[-20:]) or _NEGATING.search(line[-20:]))


def _runs_on(line: str, following: str, *, gap: bool) -> bool:
    if line[-1] in ".!?":
        return False
    if line[-1] == ":" or _NEGATING.search(line[-20:]) or not following.strip("?! "):
        return True
    if gap:
        return False
    if is_unfinished(line) or (len(line) >= WRAPPED_LENGTH and following[0].islower()):
        return True
    # A line that opens with "if" may be an order of its own, after another.
    return bool(_CONTINUES.match(following)) and not re.search(r"\b(?:if|если)\b", line, re.IGNORECASE)


def plain(sentence: str) -> str:
    """Return a sentence in lower case, with single spaces, `x` for a times sign, and ` , ` between clauses."""
    text = " ".join(sentence.casefold().replace("ё", "е").replace("í", "i").replace("ó", "o").split())
    text = re.sub(r"(?<=\d) ?[xх*] ?(?=\d)", "x", text)
    text = _CLAUSE_BREAK.sub(",", _DECORATION.sub(" ", text)).replace("?", " ? ")
    return " , ".join(filter(None, (" ".join(clause.split()) for clause in text.split(","))))
