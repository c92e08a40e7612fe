"""Parsing the requests that hold a length, a date or a time of day: vacation, pause, quiet hours and digest."""

import re

from games.mail.parse.commands import BAD_TIME, Command, Pause, SetDigest, SetQuietHours, SetVacation, SetVacationUntil
from games.mail.parse.moves import NUMBER, number

ON = r"(?:on|yes|вкл|включить|да)"
OFF = r"(?:off|no|none|выкл|выключить|отключить|нет)"

_SWITCH_ON = r"(?:(?:set|enable|turn on|switch on|включить|включи) )?(?:my |the |a )?"
_SWITCH_OFF = r"(?:no|stop|end|cancel|disable|turn off|switch off|без|конец|выключить|отключить|отменить|закончить) "
_REQUEST = re.compile(
    rf"(?:(?P<off>{_SWITCH_OFF}|завершить )(?:my |the )?|{_SWITCH_ON})"
    r"(?:(?P<vacation>vacation|holiday|отпуска?)|(?P<pause>pause(?: (?:the |this )?game)?|пауза)"
    r"|(?P<quiet>quiet[ -]?(?:hours|time)|тихие часы|тихих часов)"
    r"|(?:daily |ежедневная )?(?:digest|сводк[аиу]|дайджест))"
    r"(?:(?: ?[:,]| -)? (?P<rest>.+))?"
)
_LENGTH = re.compile(
    rf"(?:for |на )?(?:(?P<count>{NUMBER}) ?|a |(?=\D))"
    r"(?:days?|d|день|дня|дней|дн|сутки|суток|(?P<weeks>weeks?|w|недел[яиюь]|нед))?"
)
_MONTHS = (
    "jan(?:uary)?|янв(?:аря)?",
    "feb(?:ruary)?|фев(?:раля)?",
    "mar(?:ch)?|мар(?:та)?",
    "apr(?:il)?|апр(?:еля)?",
    "may|мая",
    "june?|июня?",
    "july?|июля?",
    "aug(?:ust)?|авг(?:уста)?",
    "sep(?:t|tember)?|сен(?:т|тября)?",
    "oct(?:ober)?|окт(?:ября)?",
    "nov(?:ember)?|ноя(?:бря)?",
    "dec(?:ember)?|дек(?:абря)?",
)
_UNTIL = re.compile(r"(?:until|till?|to|до|по) (?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?,? )?")
_DAY = r"(?:the )?(?P<day>[0-9]{1,2})(?:st|nd|rd|th|-?го|-?е)?"
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})\.?"
_YEAR = r"(?:,? (?P<year>[0-9]{4})(?: ?г| года)?)?"
_DATES = [
    re.compile(pattern)
    for pattern in (
        rf"{_DAY} ?(?:of )?{_MONTH}{_YEAR}",
        rf"{_MONTH} ?{_DAY}{_YEAR}",
        r"(?P<year>[0-9]{4})-(?P<month>[0-9]{1,2})-(?P<day>[0-9]{1,2})",
        r"(?P<day>[0-9]{1,2})\.(?P<month>[0-9]{1,2})(?:\.(?P<year>[0-9]{4}|[0-9]{2}))?",
    )
]
_SLASHED_DATE = re.compile(r"([0-9]{1,2})/([0-9]{1,2})(?:/([0-9]{4}))?")
_CLOCK = re.compile(r"([0-9]{1,2})(?:[:.]?([0-5][0-9]))? ?(?:(am|a\.m\.?|утра|ночи)|(pm|p\.m\.?|вечера|дня)|h|ч)?")
_NAMED_TIMES = {"midnight": "00:00", "полуночи": "00:00", "noon": "12:00", "полудня": "12:00"}
_SPAN = re.compile(r"(?:from |between |с )?(.+?)(?: ?- ?| (?:to|until|till|and|до|по) )(.+)")
_ABOUT_TIME = re.compile(rf"(?:for|until|till?|from|at|на|до|по|с|в) |-?{NUMBER}")


def read_timed(phrase: str) -> Command | None:
    """The phrase is in lower case, and keeps its inner punctuation."""
    found = _REQUEST.fullmatch(phrase)
    if not found or (found["off"] and found["rest"]):
        return None
    rest = "off" if found["off"] else found["rest"] or ""
    if found["vacation"]:
        command = BAD_TIME if phrase == "holiday" else _read_vacation(rest)
    elif found["pause"]:
        command = Pause(days) if (days := _read_days(rest)) is not None or not rest else None
    else:
        command = _read_quiet_hours(rest) if found["quiet"] else _read_digest(rest)
    return command or (BAD_TIME if not rest or _ABOUT_TIME.match(rest) else None)


def _read_vacation(rest: str) -> Command | None:
    if rest in ("", "on", "вкл"):
        return SetVacation(None)
    if re.fullmatch("off|end|over|выкл|окончен|закончен", rest):
        return SetVacation(0)
    if until := _UNTIL.match(rest):
        return _read_date(rest[until.end() :])
    return None if (days := _read_days(rest)) is None else SetVacation(days)


def _read_days(text: str) -> int | None:
    found = _LENGTH.fullmatch(text)
    return number(found["count"] or "1") * (7 if found["weeks"] else 1) if found else None


def _read_date(text: str) -> SetVacationUntil | None:
    if found := _SLASHED_DATE.fullmatch(text):
        month, day = sorted((int(found[1]), int(found[2])))
        return SetVacationUntil(day, month, int(found[3]) if found[3] else None) if day > 12 or day == month else None
    found = next(filter(None, (pattern.fullmatch(text) for pattern in _DATES)), None)
    if not found:
        return None
    named = (value for value, names in enumerate(_MONTHS, 1) if re.fullmatch(names, found["month"]))
    year = int(found["year"].rjust(3, "0").rjust(4, "2")) if found["year"] else None
    return SetVacationUntil(int(found["day"]), next(named, None) or int(found["month"]), year)


def _read_quiet_hours(rest: str) -> SetQuietHours | None:
    if re.fullmatch(OFF, rest):
        return SetQuietHours(None, None)
    found = _SPAN.fullmatch(rest)
    if not found or not (start := _read_clock(found[1])) or not (end := _read_clock(found[2])):
        return None
    # "10 to 8" and "10-8am" probably start in the evening, but do not say so.
    return None if found[1].isdigit() and end < start < "13:00" else SetQuietHours(start, end)


def _read_digest(rest: str) -> SetDigest | None:
    if re.fullmatch(OFF, rest):
        return SetDigest(on=False)
    if re.fullmatch(rf"{ON}?", rest):
        return SetDigest(on=True)
    at = _read_clock(re.sub(rf"^(?:{ON},? )?(?:daily |every day )?(?:at |в )?", "", rest))
    return SetDigest(on=True, at=at) if at else None


def _read_clock(text: str) -> str | None:
    found = _CLOCK.fullmatch(text)
    if not found:
        return _NAMED_TIMES.get(text)
    hour, minute = int(found[1]), found[2] or "00"
    if (found[3] or found[4]) and hour <= 12:
        hour = hour % 12 + (12 if found[4] or (found[3] == "ночи" and 9 <= hour < 12) else 0)
    elif found[3]:
        return None
    return f"{hour % 24:02}:{minute}" if hour < 24 or (hour, minute) == (24, "00") else None
