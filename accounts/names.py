"""What a username may be, and when one only looks like another."""

import json
import re
import unicodedata
from functools import cache
from importlib.resources import files

from django.core.exceptions import ValidationError

MIN_LENGTH = 2
MAX_LENGTH = 30

# Letters and marks that show nothing.
_INVISIBLE = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]")


def validate_username(name: str) -> None:
    if not MIN_LENGTH <= len(name) <= MAX_LENGTH:
        raise ValidationError(f"Give {MIN_LENGTH} to {MAX_LENGTH} characters.")
    allowed = all(unicodedata.category(char)[0] in "LMN" or char in "._-" for char in name)
    if not (allowed and name[0].isalnum()) or _INVISIBLE.search(name):
        raise ValidationError("Use letters, digits and . _ - alone, and begin with a letter or a digit.")


def looks(name: str) -> str:
    """Return the same text for names that look alike in some letter case, by Unicode's table of confusables."""
    latin = "".join(map(_as_latin, unicodedata.normalize("NFKD", name))).casefold()
    return latin.translate(str.maketrans("i10", "llo")).replace("rn", "m")


def _as_latin(char: str) -> str:
    return char if char.isascii() else _latin_twins().get(char) or _latin_twins().get(char.swapcase(), char)


@cache
def _latin_twins() -> dict[str, str]:
    table = json.loads((files("confusable_homoglyphs") / "confusables.json").read_bytes())
    twins = ((char.strip("\u200e"), twin["c"]) for char, found in table.items() for twin in found)
    return {char: twin for char, twin in twins if twin.isascii() and twin.isalnum()}
