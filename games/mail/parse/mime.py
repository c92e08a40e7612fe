"""Splitting a message into MIME parts within fixed limits, and reading addresses from headers that may be malformed.

The standard library's parser is not used, because it recurses without limit, checks every line against every open
boundary, and raises on some headers.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from email.errors import MessageError
from email.header import decode_header, make_header
from itertools import islice

MAX_MESSAGE_BYTES = 10 * 1024 * 1024
MAX_HEADER_BYTES = 512 * 1024
MAX_FIELD_CHARS = 8000
MAX_DEPTH = 10
MAX_PARTS = 100
MAX_RECIPIENTS = 100
MAX_REFERENCES = 20
MAX_ADDRESS_CHARS = 254

_BLANK_LINE = re.compile(b"\n\n")
_FIELD = re.compile(r"^([!-9;-~]{1,80})[ \t]?:(.*)$", re.MULTILINE)
_PARAMETER = re.compile(r""";\s*+([\w*-]++)\s*+=\s*+(?:"([^"]*+)"|([^;\s]*+))""")
_MEDIA_TYPE = re.compile(r"[\w.+-]+/[\w.+-]+")
_RECIPIENT_FIELDS = ("delivered-to", "x-original-to", "envelope-to", "to", "cc")
_TOKEN = re.compile(r"""\\.|"(?:\\.|[^"\\])*+"?|=\?[^?\s]++\?[bq]\?[^?\s]*+\?=|<[^<>]*+>|[^\\"<(),;:\s]++|.""", re.I)
_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]++@[\w-]++(?:\.[\w-]++)*+")
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,253}>")

Fields = dict[str, list[str]]


@dataclass(frozen=True, slots=True)
class Part:
    fields: Fields
    body: bytes
    children: tuple["Part", ...] = ()

    def header(self, name: str) -> str:
        return self.fields.get(name, [""])[0]

    def parameter(self, name: str) -> str:
        for key, quoted, bare in _PARAMETER.findall(self.header("content-type")):
            if key.lower() == name:
                return str(quoted or bare)
        return ""

    @property
    def type(self) -> str:
        found = _MEDIA_TYPE.match(self.header("content-type"))
        return found[0].lower() if found else "text/plain"

    def walk(self) -> Iterator["Part"]:
        """Yield this part and its descendants. An attached message is one part, and is never parsed."""
        yield self
        for child in self.children:
            yield from child.walk()


def read_fields(block: str) -> Fields:
    """Return the values in a block of headers, keyed by lower-case name."""
    fields: Fields = {}
    for name, value in map(re.Match.groups, _FIELD.finditer(block.replace("\n ", " ").replace("\n\t", "\t"))):
        fields.setdefault(name.lower(), []).append(value[:MAX_FIELD_CHARS].strip())
    return fields


def read_mime(raw: bytes) -> Part:
    """Return the tree of parts. A message that is too big keeps its headers and has no body."""
    data = raw[:MAX_MESSAGE_BYTES].removeprefix(b"\xef\xbb\xbf")
    for line_end in (b"\r\r\n", b"\r\n", b"\r"):
        data = data.replace(line_end, b"\n")
    data = data.lstrip()
    data = b"\n" + data
    root = _read_part(memoryview(data), MAX_DEPTH, iter(range(MAX_PARTS)))
    return root if len(raw) <= MAX_MESSAGE_BYTES else Part(root.fields, b"")


def _read_part(data: memoryview, depth: int, allowance: Iterator[int]) -> Part:
    """`data` starts with the line end before the part. It is a view, so that nested parts are not copied."""
    blank = _BLANK_LINE.search(data)
    head, rest = (data[: blank.start()], data[blank.start() + 1 :]) if blank else (data, data[:0])
    most = MAX_HEADER_BYTES if depth == MAX_DEPTH else MAX_FIELD_CHARS
    fields = read_fields(str(head[:most], errors="replace"))
    if len(head) > MAX_HEADER_BYTES:
        return Part(fields, b"")
    part = Part(fields, b"")
    boundary = part.parameter("boundary")
    if not (depth and boundary and part.type.startswith("multipart/")):
        return Part(fields, bytes(rest[1:]))
    pieces = zip(allowance, _pieces(rest, boundary), strict=False)
    return Part(fields, b"", tuple(_read_part(piece, depth - 1, allowance) for _, piece in pieces))


def _pieces(body: memoryview, boundary: str) -> Iterator[memoryview]:
    delimiter = re.compile(b"\n--" + re.escape(boundary.encode()) + rb"(--)?[ \t]*+(?=\n|\Z)")
    start = None
    for found in islice(delimiter.finditer(body), MAX_PARTS + 1):
        if start is not None:
            yield body[start : found.start()]
        if found[1]:
            return
        start = found.end()
    if start is not None:
        yield body[start:]


def addresses(value: str) -> list[str]:
    """Return the addresses in a header, except any inside a display name or a comment."""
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


def display_name(message: Part) -> str:
    name = re.sub(r"<[^<>]*+>|\S*@\S*", " ", message.header("from")[:300])
    try:
        return str(make_header(decode_header(name)))
    except (MessageError, LookupError, ValueError):
        return name


def recipients(message: Part) -> tuple[str, ...]:
    values = (value for name in _RECIPIENT_FIELDS for value in message.fields.get(name, ()))
    return tuple(dict.fromkeys(address for value in values for address in addresses(value)))[:MAX_RECIPIENTS]


def message_id(message: Part) -> str:
    """Return the id with its angle brackets, or "" if it is not safe to write into a header."""
    value = message.header("message-id")
    bracketed = re.search(r"<([^<>]*+)>", value)
    inner = (bracketed[1] if bracketed else value).strip()
    return f"<{inner}>" if re.fullmatch(r"[!-;=?-~]{1,253}", inner) else ""


def references(message: Part) -> tuple[str, ...]:
    """Return the ids of the messages that this one answers, the nearest first."""
    replied_to, earlier = (_MESSAGE_ID.findall(message.header(name)) for name in ("in-reply-to", "references"))
    return tuple(dict.fromkeys([*replied_to, *reversed(earlier)]))[:MAX_REFERENCES]
