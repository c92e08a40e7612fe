"""Comparing names, and making tokens."""

import hashlib
import re
import secrets
import unicodedata
from contextlib import suppress
from itertools import pairwise
from typing import Literal

# Crockford's base 32, in which no two characters look alike and letter case does not matter.
CODE_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"
# The bidirectional classes of the characters that reorder the text around them.
DIRECTION_OVERRIDES = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
# A run of a hundred characters that may be combining marks.
_LONG_RUN = re.compile(r"(?:[^\w\0-\x7f]|[\uff9e\uff9f]){100}")


def normalize(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    """Normalise a long run of combining marks in pieces: Python sorts one in quadratic time, holding the GIL."""
    cuts = [0, *(run.end() for run in _LONG_RUN.finditer(text)), len(text)]
    return "".join(unicodedata.normalize(form, text[start:end]) for start, end in pairwise(cuts))


def name_key(text: str) -> str:
    """Return the form in which usernames and addresses are compared."""
    return normalize("NFKC", normalize("NFKC", text).strip().casefold())


def new_code(length: int) -> str:
    """Return a random code, with five bits of entropy in each character."""
    return "".join(secrets.choice(CODE_ALPHABET) for _ in range(length))


def read_code(typed: str) -> str:
    """Undo the differences that typing makes to a code: letter case, separators, and letters that look like digits."""
    return typed.strip().casefold().translate(str.maketrans("oil", "011", "- "))


def digest(token: str) -> str:
    """Return the form in which a token is stored. A token is random, so it needs no salt and no slow hash."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def comparable_address(address: str) -> str:
    """Like `name_key`, but an international domain has the same key in its Unicode and its punycode form."""
    local, at, domain = name_key(address).rpartition("@")
    with suppress(UnicodeError):
        domain = domain.encode("idna").decode()
    return local + at + domain
