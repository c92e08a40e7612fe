"""Addresses and the message id, from headers that may be broken."""

import re

from games.replies.mime import Part

MAX_RECIPIENTS = 100
MAX_ADDRESS_CHARS = 254

_RECIPIENT_FIELDS = ("delivered-to", "x-original-to", "envelope-to", "to", "cc")
_TOKEN = re.compile(r"""\\.|"(?:\\.|[^"\\])*+"?|=\?[^?\s]++\?[bq]\?[^?\s]*+\?=|<[^<>]*+>|[^\\"<(),;:\s]++|.""", re.I)
_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]++@[\w-]++(?:\.[\w-]++)*+")


def addresses(value: str) -> list[str]:
    """Return the addresses in a header, and none that stands in a display name or a comment."""
    found: list[str] = []
    bare: list[str] = []
    bracketed: list[str] = []
    comments = 0
    for token in [*_TOKEN.findall(value), None]:
        if token is None or (not comments and token in (",", ";")):
            found += bracketed or bare
            bare, bracketed = [], []
        elif token in ("(", ")"):
            comments = max(0, comments + (1 if token == "(" else -1))
        elif not comments and token.startswith("<"):
            bracketed.append(token.strip("<> \t"))
        elif not comments:
            bare.append(token)
    return [address for address in found if len(address) <= MAX_ADDRESS_CHARS and _ADDRESS.fullmatch(address)]


def sender(message: Part) -> str:
    found = {address.lower(): address for value in message.fields.get("from", ()) for address in addresses(value)}
    return next(iter(found.values())) if len(found) == 1 else ""


def recipients(message: Part) -> tuple[str, ...]:
    values = (value for name in _RECIPIENT_FIELDS for value in message.fields.get(name, ()))
    return tuple(dict.fromkeys(address for value in values for address in addresses(value)))[:MAX_RECIPIENTS]


def message_id(message: Part) -> str:
    """Return the id with its angle brackets, fit to be written into a header."""
    value = message.header("message-id")
    bracketed = re.search(r"<([^<>]*+)>", value)
    inner = (bracketed[1] if bracketed else value).strip()
    return f"<{inner}>" if re.fullmatch(r"[!-;=?-~]{1,253}", inner) else ""
