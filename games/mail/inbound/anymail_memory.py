"""Reading a provider's form without the object that the standard library keeps for each escape in it."""

import binascii

from django.conf import settings
from django.core.exceptions import TooManyFieldsSent
from django.http import HttpRequest, QueryDict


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
