"""Sentences in a reader's language, from a package's `words/LANGUAGE.toml`."""

import tomllib
from datetime import datetime
from functools import cache
from importlib.resources import files
from typing import Any
from zoneinfo import ZoneInfo

from django.utils import dateformat, translation

LANGUAGES = ("en", "ru")


class Words:
    def __init__(self, package: str, language: str) -> None:
        self.language = language
        self._sentences = catalogue(package, language)

    def __call__(self, key: str, /, **values: object) -> str:
        """A sentence given as a list has a form for each kind of `count`."""
        found = self._sentences[key]
        if isinstance(found, list):
            found = found[self._plural(int(str(values["count"])))]
        return str(found).format(**values)

    def __contains__(self, key: str) -> bool:
        return key in self._sentences

    def moment(self, moment: datetime, zone: str) -> str:
        with translation.override(self.language):
            shown = dateformat.format(moment.astimezone(ZoneInfo(zone)), "l, j E, H:i")
        return f"{shown.lower() if self.language == 'ru' else shown} ({zone.rpartition('/')[2].replace('_', ' ')})"

    def _plural(self, count: int) -> int:
        if self.language != "ru":
            return int(count != 1)
        ones = 0 if 11 <= count % 100 <= 14 else count % 10
        return 0 if ones == 1 else 1 if 2 <= ones <= 4 else 2


@cache
def catalogue(package: str, language: str) -> dict[str, Any]:
    """Return every sentence by its dotted key."""
    tables = tomllib.loads((files(package) / "words" / f"{language}.toml").read_text(encoding="utf-8"))
    return {f"{table}.{key}": sentence for table, sentences in tables.items() for key, sentence in sentences.items()}
