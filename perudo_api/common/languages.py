"""The languages of emails, pushes and the pages that emails link to. The API and the dashboard are in English.

Sentences are written in English in the code, and translated by gettext from `perudo_api/locale`. Run
`scripts/translations` after changing one.
"""

from datetime import datetime
from zoneinfo import ZoneInfo

from django.utils import dateformat
from django.utils.translation import get_language

LANGUAGES = ("en", "ru")


def format_local_time(moment: datetime, zone: str) -> str:
    """Return a time such as "Tuesday, 5 January, 13:00 (Berlin)", in the active language."""
    shown = dateformat.format(moment.astimezone(ZoneInfo(zone)), "l, j E, H:i")
    city = zone.rpartition("/")[2].replace("_", " ")
    return f"{shown.lower() if get_language() == 'ru' else shown} ({city})"
