"""Decoding a MIME part into text, even if its charset is missing or wrong."""

import binascii
import codecs
import re
from contextlib import suppress
from encodings import normalize_encoding
from encodings.aliases import aliases

from games.mail.parse.mime import Part

MAX_PADDING = 20_000  # Some clients pad each line of base64. Each piece is decoded separately, so limit them.
MAX_TEXT_BYTES = 2 * 2**20

_SLICE = 2**16
_EMBEDDED_FILE = re.compile(rb";base64,[A-Za-z0-9+/=\s]{1000,}+")
_LAST_CHARACTER = re.compile(rb"[\xc0-\xff][\x80-\xbf]*\Z")  # In UTF-8, where it may be incomplete.
_CHARSETS = {**{name: name for name in (*aliases.values(), "koi8_u", "cp874")}, **aliases, "windows_874": "cp874"}
_NOT_BASE64 = bytes(byte for byte in range(256) if not re.match(rb"[A-Za-z0-9+/=]", bytes([byte])))
_BASE64_RUN = re.compile(rb"[^=]{2,}")
_META_CHARSET = re.compile(rb"""charset=["']?([\w-]{1,40})""", re.IGNORECASE)
_EIGHT_BIT_WORD = re.compile(rb"[\xc0-\xff]{4}")
_UNWANTED = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff]+")


def visible(text: str) -> str:
    """Drop control characters, lone surrogates and zero-width characters."""
    # `sub` keeps an object for the text between each two matches, so it is given a slice at a time.
    return "".join(_UNWANTED.sub("", text[start : start + _SLICE]) for start in range(0, len(text), _SLICE))


def decoded_text(part: Part) -> str:
    return decoded_start(part)[0]


def decoded_start(part: Part) -> tuple[str, bool]:
    """Return the text, and whether it was cut short. One emoji makes a string take four bytes for each character."""
    data = _decoded_bytes(part)
    if len(data) > MAX_TEXT_BYTES and part.type == "text/html":
        data = _EMBEDDED_FILE.sub(b"", data)
    if cut := len(data) > MAX_TEXT_BYTES:
        data = data[: MAX_TEXT_BYTES - 4] + _LAST_CHARACTER.sub(b"", data[MAX_TEXT_BYTES - 4 : MAX_TEXT_BYTES])
    label = part.parameter("charset")
    if not label and part.type == "text/html" and (meta := _META_CHARSET.search(data, 0, 2000)):
        label = meta[1].decode()
    return visible(_decode(data, _CHARSETS.get(normalize_encoding(label[:40].lower()), "ascii"))), cut


def _decoded_bytes(part: Part) -> bytes:
    encoding = part.header("content-transfer-encoding").lower()
    if "quoted-printable" in encoding:
        return binascii.a2b_qp(part.body)
    if "base64" in encoding:
        if part.body.count(b"=") > MAX_PADDING:
            return b""
        runs = _BASE64_RUN.findall(part.body.translate(None, _NOT_BASE64))
        return b"".join(binascii.a2b_base64((run[:-1] if len(run) % 4 == 1 else run) + b"==") for run in runs)
    return part.body


def _decode(data: bytes, charset: str) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    # Eight-bit text is hardly ever valid UTF-8 by chance, so try UTF-8 before the declared charset.
    with suppress(UnicodeError):
        if not data.isascii():
            return data.decode()
    if charset not in ("ascii", "utf_8"):
        with suppress(LookupError, ValueError):
            return data.decode("cp1252" if charset == "latin_1" else charset, "replace")
    lenient = data.decode(errors="replace")
    if 2 * lenient.count("\ufffd") <= len(data) - len(data.decode("ascii", "ignore")):
        return lenient
    if not _EIGHT_BIT_WORD.search(data):
        return data.decode("cp1252", "replace")
    # These two Russian encodings have upper and lower case swapped, so choose the one that gives more lower case.
    readings = ("cp1251", "koi8_r")
    return data.decode(
        max(readings, key=lambda name: sum(map(str.islower, data[:4000].decode(name, "ignore")))), "replace"
    )
