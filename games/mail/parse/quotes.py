"""Removing quoted text from a reply."""

import re

MARKERS = {"en": "Reply above this line to play Perudo", "ru": "Чтобы сыграть в Перудо, пишите над этой строкой"}

_MARKER = re.compile("|".join(r"\s++".join(map(re.escape, line.split())) for line in MARKERS.values()), re.IGNORECASE)
_QUOTED = re.compile(r"\s*+(?:[>|│＞»]|[A-Za-z]{1,10}>(?: |$))")
_SEPARATOR = re.compile(
    r"\*?[-_=—]{2,}+ ?[^-_=—]{0,30}(?:original|forwarded|reply message|ursprünglich|weitergeleitet|origine|transféré"
    r"|oorspronkelijk|reenviado|исходное|пересылаемое|пересланное|原始|元の|원본)[^-_=—]{0,30}[-_=—]{2}"
    r"|(?:begin forwarded message|начало переадресованного сообщения|original message):?$",
    re.IGNORECASE,
)
_FIELD = re.compile(r"\*?([^\W\d][\w .-]{0,19}?)\*? ?[:：]")
_FROM = re.compile(
    r"from|от|от кого|від|von|de|da|van|od|fra|från|lähettäjä|kimden|发件人|寄件者|差出人|보낸 사람", re.I
)
_VERB = re.compile(
    r"\b(?:wrote|writes|schrieb|a écrit|escribió|ha scritto|escreveu|schreef|skrev|kirjoitti|napisał|pisze|napsal"
    r"|yazdı|írta|(?:на)?писал|пишет|пише)|写道|작성|έγραψε",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"\w@\w")
_TIME = re.compile(r"\d[:.h]\d\d\b")
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)|\d[./]\d\d?[./]\d\d")
# The start of an attribution ("On 5 May, Perudo wrote:"): a word followed by a date, or a weekday, or a date.
_OPENING = (
    r"(?:On|Am|Le|El|Il(?: giorno)?|Em|Op|Den|W dniu|Dnia|Dne|In a message dated) (?:[^\W\d]{2,12}\.?,? ){0,2}\d"
    r"|(?i:пн|вт|ср|чт|пт|сб|вс|понедельник|вторник|среда|четверг|пятница|суббота|воскресенье), \d"
    r"|(?i:man|tir|ons|tor|fre|lør|søn|mån|tis|tors|lör|sön)\.? \d\d?\.? [a-z]{3}"
    r"|\d\d?[./]\d\d?[./]20\d\d|20\d\d[-/年]|\d\d? [а-я]{3,8}\.? 20\d\d"
)
_OPENS = re.compile(rf"(?<!\S)(?:{_OPENING})")
_LOTUS_NOTES_DATE = re.compile(r"\d\d?[./]\d\d?[./]20\d\d \d\d?:\d\d(?: [AP]M)?")
_RUNS_INTO_QUOTE = re.compile(r"@[\w.-]{1,200}> ?wrote: \S")
_OPEN_ADDRESS = re.compile(r"<[^\s<>@]++@[^\s<>@]++\s?$")
_CLOSES_ADDRESS = re.compile(r">[^:>]{0,30}:\s?")
_LONGEST_ATTRIBUTION = 400


def unquoted(lines: list[str]) -> list[str]:
    """Return the lines that are not quoted with `>`. Stop at the first quote that has no such prefix."""
    lines = _above_marker([_normalized(line) for line in _with_whole_addresses(lines)])
    own: list[str] = []
    index = 0
    while index < len(lines):
        line = lines[index]
        if _SEPARATOR.match(line) or _opens_header_block(lines[index : index + 5]):
            break
        if _RUNS_INTO_QUOTE.search(line):
            return [*own, _before_attribution(line)]
        if length := _attribution_length(lines[index : index + 4]):
            own.append(_before_attribution(line))
            index += length
            while index < len(lines) and not lines[index]:
                index += 1
            if lines[index : index + 1] != [">"]:
                break
        else:
            own.append("" if line == ">" else line)
            index += 1
    return own


def _with_whole_addresses(lines: list[str]) -> list[str]:
    """Gmail may wrap an attribution before the ">" that closes its address, which then looks like a quoted line."""
    joined: list[str] = []
    for line in lines:
        if joined and _CLOSES_ADDRESS.fullmatch(line) and _OPEN_ADDRESS.search(joined[-1][-300:]):
            joined[-1] += line
        else:
            joined.append(line)
    return joined


def _before_attribution(line: str) -> str:
    """Yahoo's plain text can have the reply and "On Friday…" on one line."""
    opening = _OPENS.search(line)
    return line[: opening.start()] if opening else ""


def _normalized(line: str) -> str:
    """Reduce a quoted line to `>`. GroupWise's ">>> sender, date >>>" is an attribution, not a quoted line."""
    line = " ".join(line.split())
    if line.startswith(">>> ") and line.endswith(" >>>") and _ADDRESS.search(line):
        return line.strip("> ") + ":"
    return ">" if _QUOTED.match(line) else line


def _above_marker(lines: list[str]) -> list[str]:
    text = "\n".join(lines)
    found = _MARKER.search(text)
    return [line.strip() for line in text[: found.start()].split("\n")] if found else lines


def _opens_header_block(lines: list[str]) -> bool:
    """Recognise Outlook's "From: … Sent: … To: …", by its shape where the language is unknown."""
    first = _FIELD.match(lines[0])
    if not first:
        # Lotus Notes gives the sender and the date on two lines, with no labels.
        return bool(_ADDRESS.search(lines[0])) and any(_LOTUS_NOTES_DATE.fullmatch(line) for line in lines[1:2])
    fields = [line for line in lines if _FIELD.match(line)]
    if _FROM.fullmatch(first[1]):
        return len(fields) > 1 or bool(_ADDRESS.search(lines[0]))
    dated = [bool(_TIME.search(line) and _YEAR.search(line)) for line in fields]
    return len(fields) > 3 and any(dated if _ADDRESS.search(lines[0]) else dated[:2])


def _attribution_length(lines: list[str]) -> int:
    """Return how many of the first lines form an attribution, such as "On Friday, Perudo wrote:", or 0."""
    for length in range(1, min(len(lines), 3) + 1):
        if lines[length - 1] in ("", ">"):
            break
        text = " ".join(lines[:length])
        if len(text) > _LONGEST_ATTRIBUTION:
            break
        verb, address, time, year = (bool(sign.search(text)) for sign in (_VERB, _ADDRESS, _TIME, _YEAR))
        signs = address + time + year
        wrote = verb and (signs or text.count(" ") < 2 or ">" in lines[length : length + 2])
        if text.rstrip(" -").endswith((":", "：", "wrote")) and (wrote or signs > 1):
            return length
        if signs == 3 and text.endswith(">"):
            return length
        if not _YEAR.search(lines[0]):
            break
    return 0
