"""Making Anymail give us each inbound mail as bytes, in `message.unparsed`. It has no setting for that.

Left alone it uses Python's `email`, which raises on odd headers, and takes up to a hundred times the size of a mail of
very short lines. Our own parser does neither.
"""

import hashlib
from collections.abc import Iterable, Mapping
from email.parser import BytesHeaderParser
from email.policy import Compat32
from email.utils import quote
from functools import partialmethod
from importlib import import_module
from typing import Any

from django.utils.encoding import force_bytes

from games.mail.parse.bounces import MAX_REPORT_CHARS, REPORT_TYPES

_MAX_HEADER_BYTES = 64 * 1024  # Anymail looks only for the provider's own few headers.

Headers = Iterable[tuple[str, Any]]


class _HeadersAsText(Compat32):
    def header_fetch_parse(self, name: str, value: str) -> str:
        return value


def keep_mail_as_bytes() -> None:
    message = import_module("anymail.inbound").AnymailInboundMessage
    message.__init__ = partialmethod(message.__init__, policy=_HeadersAsText())
    message.parse_raw_mime = staticmethod(lambda text: _from_bytes(_encoded(text)))
    message.parse_raw_mime_bytes = staticmethod(_from_bytes)
    message.parse_raw_mime_chunks = staticmethod(lambda chunks: _from_bytes(b"".join(chunks)))
    message.construct = staticmethod(_from_fields)
    message.construct_attachment = staticmethod(_attachment)

    postmark = import_module("anymail.webhooks.postmark").PostmarkInboundWebhookView
    postmark._address = staticmethod(
        lambda full: f'"{quote(full.get("Name") or "")}" <{full["Email"]}>' if full else ""
    )
    read_event = postmark.esp_to_anymail_event

    def allowing_empty_attachments(view: Any, event: dict[str, Any]) -> Any:
        attachments = [{"Data": ""} | attachment for attachment in event.get("Attachments") or ()]
        return read_event(view, event | {"Attachments": attachments})

    postmark.esp_to_anymail_event = allowing_empty_attachments


def _from_bytes(raw: bytes) -> Any:
    parser = BytesHeaderParser(import_module("anymail.inbound").AnymailInboundMessage, policy=_HeadersAsText())
    message: Any = parser.parsebytes(raw[:_MAX_HEADER_BYTES])
    message.unparsed = raw
    return message


def _from_fields(
    raw_headers: str | None = None,
    *,
    headers: Headers | Mapping[str, Any] | None = None,
    text: str | None = None,
    html: str | None = None,
    attachments: list[Any] | None = None,
    **named: Any,
) -> Any:
    """Rebuild a mail that the provider has split into fields."""
    fields = [(name, named.get(key)) for name, key in (("From", "from_email"), ("To", "to"), ("Cc", "cc"))]
    fields += [("Subject", named.get("subject")), *(headers.items() if isinstance(headers, Mapping) else headers or ())]
    bodies = [
        _part([("Content-Type", f"text/{kind}; charset=utf-8")], _encoded(body))
        for kind, body in (("plain", text), ("html", html))
        if body
    ]
    parts = [_multipart("alternative", bodies), *(attachment.unparsed for attachment in attachments or ())]
    head = _header_lines((name, value) for name, value in fields if value is not None) + _encoded(raw_headers or "")
    was_report = b"\ncontent-type: multipart/report" in b"\n" + head.lower()
    return _from_bytes(_multipart("report" if was_report else "mixed", parts, head))


def _attachment(content_type: str | None, content: str | bytes | None, *_: Any, base64: bool = False, **__: Any) -> Any:
    """Of an attachment we read only the type, unless it is a delivery report."""
    headers = [("Content-Type", content_type), ("Content-Disposition", "attachment")]
    is_report = (content_type or "").lower().startswith(REPORT_TYPES)
    body = _encoded((content or "")[: 2 * MAX_REPORT_CHARS]) if is_report else b""
    return _from_bytes(_part([*headers, ("Content-Transfer-Encoding", "base64" if base64 else "8bit")], body))


def _multipart(subtype: str, parts: list[bytes], head: bytes = b"") -> bytes:
    """Our Content-Type comes first, which is the one that the parser reads. A retried call gives the same bytes."""
    boundary = hashlib.sha256(b"".join(parts)).hexdigest()
    head = _header_lines([("Content-Type", f"multipart/{subtype}; boundary={boundary}")]) + head
    delimiter = f"\n--{boundary}".encode()
    return (delimiter + b"\n").join([head.rstrip() + b"\n", *parts]) + delimiter + b"--\n"


def _part(headers: Headers, body: bytes) -> bytes:
    return _header_lines(headers) + b"\n" + body


def _header_lines(headers: Headers) -> bytes:
    return b"".join(_encoded(" ".join(f"{name}: {value}".split()) + "\n") for name, value in headers)


def _encoded(text: str | bytes) -> bytes:
    return force_bytes(text, errors="replace")
