"""Keeping a provider's webhook from using memory for each line of a mail.

The standard library keeps an object for each escape in a form and for each line that `email` parses or writes, so
a mail of very short lines would take up to a hundred times its size.
"""

import binascii
from collections.abc import Iterable
from email.parser import BytesHeaderParser
from email.policy import default
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.exceptions import TooManyFieldsSent
from django.http import HttpRequest, QueryDict

_MAX_HEADER_BYTES = 64 * 1024  # Anymail looks only for the provider's own few headers.


def read_form(request: HttpRequest) -> None:
    if request.content_type != "application/x-www-form-urlencoded":
        return
    if request.body.count(b"&") >= settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:
        raise TooManyFieldsSent
    form = QueryDict(mutable=True)
    for field in filter(None, request.body.split(b"&")):
        name, _, value = field.partition(b"=")
        form.appendlist(_unquote(name), _unquote(value))
    request.POST = form  # type: ignore[assignment]


def _unquote(value: bytes) -> str:
    """Percent-encoding is quoted-printable with another escape character, which `binascii` decodes in one buffer."""
    value = value.replace(b"=", b"%3D").translate(bytes.maketrans(b"%+", b"= "))
    return binascii.a2b_qp(value).decode(errors="replace")


def leave_raw_mail_unparsed() -> None:
    """Make Anymail parse only the headers of a raw mail, and keep its bytes for our parser. It has no such setting."""
    message_class = import_module("anymail.inbound").AnymailInboundMessage

    def from_bytes(raw: bytes) -> Any:
        message: Any = BytesHeaderParser(message_class, policy=default).parsebytes(raw[:_MAX_HEADER_BYTES])
        message.unparsed = raw
        return message

    def from_chunks(chunks: Iterable[bytes]) -> Any:
        return from_bytes(b"".join(chunks))

    message_class.parse_raw_mime_bytes = staticmethod(from_bytes)
    message_class.parse_raw_mime_chunks = staticmethod(from_chunks)


def raw_mail(message: Any) -> bytes:
    """Some providers send a mail as fields, from which Anymail builds a message. Attached text is never read."""
    if not hasattr(message, "unparsed"):
        for part in message.walk():
            if part.is_attachment() and not part.get_content_type().endswith("delivery-status"):
                part.set_payload("")
        return bytes(message.as_bytes(policy=message.policy.clone(refold_source="none")))
    return bytes(message.unparsed)
