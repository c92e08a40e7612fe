"""What a username may be."""

import unicodedata

from django.core.exceptions import ValidationError

MIN_LENGTH = 2
MAX_LENGTH = 30


def validate_username(name: str) -> None:
    if not MIN_LENGTH <= len(name) <= MAX_LENGTH:
        raise ValidationError(f"Give {MIN_LENGTH} to {MAX_LENGTH} characters.")
    if not name[0].isalnum() or not all(unicodedata.category(char)[0] in "LMN" or char in "._-" for char in name):
        raise ValidationError("Use letters, digits and . _ - alone, and begin with a letter or a digit.")
