"""Parses untrusted JSON, in any usual encoding, into values that are safe to store. Errors explain the mistake."""

import json
import re
from typing import Any, NoReturn

MAX_DEPTH = 20
MAX_DIGITS = 100
MAX_CONTAINERS = 1_000_000  # An empty list or object is two bytes of input, and forty times that in memory.

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
# Common mistakes in hand-written JSON, by the text at the error's position.
_COMMON_MISTAKES = {
    ("//", "/*", "#"): "it cannot have comments",
    ("```",): "remove the ``` around it",
    tuple("'‘’“”„«»"): 'text goes in straight double quotes (")',
    ("True", "False", "None", "TRUE", "FALSE", "NULL"): "write true, false or null, in small letters",
    ("\xa0", "\u200b", "\ufeff"): "there is an invisible character that is no plain space",
}


class BadJSON(ValueError):
    """`field` is the path of the invalid value, or empty if the text as a whole is invalid."""

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field


def parse(raw: bytes) -> Any:
    """Read UTF-8, UTF-16 or UTF-32, with or without a byte order mark."""
    if raw.count(b"[") + raw.count(b"{") > MAX_CONTAINERS:
        raise BadJSON(f"The JSON has more than {MAX_CONTAINERS:,} lists and objects.")
    try:
        value = json.loads(raw, object_pairs_hook=_object, parse_int=_integer, parse_constant=_constant)
    except UnicodeDecodeError as error:
        raise BadJSON(f"Byte {error.start + 1} is not {error.encoding.upper()}. Save the text as UTF-8.") from None
    except json.JSONDecodeError as error:
        raise BadJSON(f"This is not JSON: {_cause(error)}, at line {error.lineno}, column {error.colno}.") from None
    except RecursionError:
        raise _too_deep() from None
    _check(value, ())
    return value


def _cause(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :].lstrip(" \t\r\n")
    if not rest:
        return "it ends too soon" if before else "it is empty"
    if re.match(r",\s*+[]}]", before[-1:] + rest) or re.match(r",\s*+[]}]", rest):  # Python 3.13 points at the comma.
        return "a comma has nothing after it"
    if not error.msg.startswith(("Expecting", "Extra")):  # The fault is within a string.
        return error.msg.removesuffix(" at").removesuffix(" starting")
    return next((words for prefixes, words in _COMMON_MISTAKES.items() if rest.startswith(prefixes)), error.msg)


def _too_deep() -> BadJSON:
    return BadJSON(f"The JSON is nested more than {MAX_DEPTH} levels deep.")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if _UNSTORABLE.search(key):
            raise BadJSON("A key holds a NUL or half of a surrogate pair. Remove it.")
        if key in found and found[key] != value:
            raise BadJSON("This is given twice, with different values.", key)
        found[key] = value
    return found


def _integer(digits: str) -> int:
    # Converting thousands of digits is slow. Once truncated, the number still fails its field's range check.
    return int(digits[:MAX_DIGITS])


def _constant(name: str) -> NoReturn:
    raise BadJSON(f"This is not JSON: {name} is no number.")


def _check(value: Any, path: tuple[object, ...]) -> None:
    if isinstance(value, str):
        if _UNSTORABLE.search(value):
            raise BadJSON("This holds a NUL or half of a surrogate pair. Remove it.", ".".join(map(str, path)))
    elif isinstance(value, dict | list):
        if len(path) >= MAX_DEPTH:
            raise _too_deep()
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if type(item) is not int:
                _check(item, (*path, key))
