"""Recognising the lines of a signature: a job, an employer, an address, and ways to make contact."""

import re
from enum import Enum, auto

from games.mail.parse.footers import LINK
from games.mail.parse.mentions import mentions_move
from games.mail.parse.names import Names, has_sender, is_speech, retracts
from games.mail.parse.sentences import plain

_LONGEST_LINE = 400
_WORD = re.compile(r"(?<!\w)[^\W\d_][\w'’]*+")
_CONTACT = re.compile(
    rf"{LINK}|(?<![\w.+-])[\w.+-]*+@[\w.-]++|(?<![\w.-])(?:[\w-]++\.)+"
    r"(?:com|org|net|edu|gov|io|co|uk|ru|de|рф|example)\b\S*+"
    r"|(?<![\d:])\+?\(?\d(?:[ ().-]{0,2}\d){6,}+(?: ?(?:x|ext\.? ?)\d+)?"
    r"|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|\b\d{5,6}\b"
    r"|\b(?:[0-9A-F]{4} ?){4,10}\b|\(?\b(?i:(?:she|he|they) ?/ ?(?:her|him|them)(?: ?/ ?\w+)?)\)?"
)
_JOB = (
    r"manager|director|engineer|developer|officer|president|founder|partner|consultant|analyst|assistant|associate"
    r"|professor|lecturer|teacher|student|candidate|researcher|scientist|specialist|coordinator|administrator|planner"
    r"|designer|architect|accountant|advis[oe]r|solicitor|attorney|counsel|editor|executive|secretary|nurse|owner|lead"
    r"|head|fellow|technician|supervisor|representative|writer|photographer|ceo|cto|cfo|coo|vp|phd|md|mba|msc"
    r"|менеджер|директор|инженер|разработчик|руководитель|начальник|специалист|бухгалтер|аналитик|консультант|юрист"
    r"|заместитель|преподаватель|доцент|профессор|врач|программист|дизайнер|редактор|сотрудник|администратор|экономист"
)
_PLACE = (
    r"ltd|limited|inc|llc|llp|plc|gmbh|corp|corporation|company|co|group|university|college|school|institute|hospital"
    r"|department|dept|division|services|solutions|street|st|road|rd|avenue|ave|lane|blvd|drive|square|suite|floor"
    r"|unit|room|building|box|ооо|оао|зао|пао|ао|ип|отдел|департамент|компания|университет|г|ул|пр|пер|д|стр|корп|офис|оф"
)
_LABEL = (
    r"tel|telephone|phone|mobile|mob|cell|fax|direct|dial|line|office|work|home|main|ext|e|mail|email|web|website|[tmfwpoc]"
    r"|skype|twitter|linkedin|facebook|instagram|telegram|whatsapp|github|blog|pronouns|name|address|call|or|text|pgp|key"
    r"|behalf"
    r"|тел|телефон|моб|раб|факс|доб|вн|почта|сайт|адрес|of|and|for|the|at|in|on|de|st|nd|rd|th|и|по|в"
)
_KNOWN = re.compile(f"{_JOB}|{_PLACE}|{_LABEL}")
_WORK = re.compile(rf"(?<!\w)(?:{_JOB}|{_PLACE})(?!\w)", re.IGNORECASE)
_JOB_TITLE = re.compile(
    rf"[A-Z][a-z-]+(?: (?!(?:with|the|for|to|an?|our) )[a-z&-]+){{0,2}} (?:{_JOB})"
    rf"|(?i:(?:{_JOB}) (?:of|for|in)(?: [a-z&-]+){{1,4}}"
    rf"|(?:[а-яё]+[ыи]й ){{0,2}}(?=[а-я])(?:{_JOB}|отдел|департамент)(?:[ -][а-яё]+){{0,7}})"
)
_UNIT = re.compile(r"\b(?:suite|unit|room|floor|apt|box|офис|отдел) \d+[xх]\d+|\b24x7\b", re.IGNORECASE)
_STOCK_LINE = re.compile(
    r"\W*+(?:P )?(?:(?:please )?(?:consider the environment|think(?: of the environment)?)"
    r" before (?:you )?print(?:ing)?"
    r"(?: this(?: e-?mail| message)?)?"
    r"|(?:follow|find|visit|connect with) (?:us|me)(?: on| at)?(?:[ ,|]++(?:and |&)?"
    r"(?:twitter|linkedin|facebook|instagram|x))*+"
    r"|(?:(?:twitter|linkedin|facebook|instagram|website)[ |,]*+)++|we(?:'re| are) hiring"
    r"|for more information(?: about [^.]{1,40}?)?,? (?:please )?visit(?: us| our website)?(?: at)?"
    r"|(?:book|schedule) (?:a (?:meeting|call)|time)(?: with me)?"
    r"|(?:(?:my )?(?:working|office) (?:days|hours)(?: are)?|i work):?"
    r"(?:[ ,&–-]++(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?"
    r"|fri)(?:days?)?|to|and|[\d:.]++(?:[ap]m)?))++)\W*+",
    re.IGNORECASE,
)
_MOTTO = re.compile(r"(?!(?i:p\.? ?s|з\.?ы)\b)\W{0,3}[A-ZА-ЯЁ][^\s?]*+(?: [^\s?]++){2,}+")


class Detail(Enum):
    CONTACT = auto()
    WORK = auto()
    TITLE = auto()  # Several words with capitals, such as "Blue Harbour".
    WORD = auto()  # One word with a capital, or capitals only, as both "Acme" and "Kidding" are.


def is_motto(line: str) -> bool:
    """Return whether a line could be a slogan or a notice. That is a guess, so it never lets a move be played."""
    return bool(_MOTTO.fullmatch(line)) and not retracts(line) and not mentions_move(plain(line))


def read_detail(line: str, names: Names) -> Detail | None:
    """Return what kind of signature line this is, or None if it may be something that the player says."""
    if len(line) > _LONGEST_LINE:
        return None
    text, contacts = _CONTACT.subn(" ", _UNIT.sub("Suite", line))
    if _STOCK_LINE.fullmatch(text):
        return Detail.CONTACT
    signed = has_sender(text, names)
    words = _WORD.findall(text)
    if is_speech(text) or re.search(r"[?!]|\.\.\.|…|\w (?:The|THE|To|TO) ", text):
        return None
    if mentions_move(plain(text)) and not (signed and len(words) > 1 and all(word[0].isupper() for word in words)):
        return None
    for part in re.split(r"[|,•·/]| [-–—@] | at ", text):
        lower = [word for word in _WORD.findall(part) if word.islower()]
        if not (
            all(_KNOWN.fullmatch(word) or has_sender(word, names) for word in lower)
            or _JOB_TITLE.fullmatch(part.strip())
        ):
            return None
    if contacts:
        return Detail.CONTACT
    if _WORK.search(text) or (signed and len(words) > 1):
        return Detail.WORK
    if not words or line.endswith(".") or not any(word[0].isupper() for word in words):
        return None
    return Detail.TITLE if sum(word.istitle() for word in words) > 1 else Detail.WORD
