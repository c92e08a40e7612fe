"""Time zones as people name them."""

import re
import unicodedata
from functools import cache
from zoneinfo import available_timezones

from perudo_api.common.text import normalize

_IN_RUSSIAN = {
    "калининград": "Europe/Kaliningrad",
    "москва": "Europe/Moscow",
    "мск": "Europe/Moscow",
    "санкт-петербург": "Europe/Moscow",
    "самара": "Europe/Samara",
    "екатеринбург": "Asia/Yekaterinburg",
    "омск": "Asia/Omsk",
    "новосибирск": "Asia/Novosibirsk",
    "красноярск": "Asia/Krasnoyarsk",
    "иркутск": "Asia/Irkutsk",
    "якутск": "Asia/Yakutsk",
    "владивосток": "Asia/Vladivostok",
    "магадан": "Asia/Magadan",
    "камчатка": "Asia/Kamchatka",
    "минск": "Europe/Minsk",
    "киев": "Europe/Kyiv",
    "алматы": "Asia/Almaty",
    "ташкент": "Asia/Tashkent",
    "тбилиси": "Asia/Tbilisi",
    "ереван": "Asia/Yerevan",
    "берлин": "Europe/Berlin",
    "лондон": "Europe/London",
    "нью-йорк": "America/New_York",
}


def find_zone(text: str) -> str | None:
    """Return the IANA name of a zone that is given by that name or by its city."""
    return _zones().get(_key(text))


def _key(text: str) -> str:
    letters = "".join(char for char in normalize("NFKD", text.casefold()) if not unicodedata.combining(char))
    return re.sub(r"[\s_]+|-(?![0-9])", "", letters)


@cache
def _zones() -> dict[str, str]:
    names = sorted(available_timezones() - {"localtime", "Factory"})
    # The sign of Etc/GMT+3 is the reverse of what people mean by GMT+3. Outside these areas, names are old aliases.
    areas = ("Africa", "America", "Asia", "Atlantic", "Australia", "Indian", "Pacific", "Europe")
    cities = {name.rpartition("/")[2]: name for area in areas for name in names if name.startswith(f"{area}/")}
    cities = {city: name for city, name in cities.items() if city not in ("North", "South", "West", "Center")}
    return {_key(typed): name for typed, name in ({name: name for name in names} | cities | _IN_RUSSIAN).items()}
