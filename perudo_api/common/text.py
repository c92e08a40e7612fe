"""Comparing names, and making tokens."""

import hashlib
import secrets
import unicodedata

# Crockford's base 32, in which no two characters look alike and letter case does not matter.
CODE_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"


def name_key(text: str) -> str:
    """Return the form in which usernames and addresses are compared."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).strip().casefold())


def new_code(length: int) -> str:
    """Return five random bits for each character."""
    return "".join(secrets.choice(CODE_ALPHABET) for _ in range(length))


def digest(token: str) -> str:
    """Return the form in which a token is stored. A token is random, so it needs no salt and no slow hash."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
