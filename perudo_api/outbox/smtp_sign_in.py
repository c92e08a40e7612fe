"""Trying a refused password seldom, however many mails wait, since providers lock an account after many failures."""

import smtplib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone

from perudo_api.common.mailbox.refusals import LONGEST_RETRY_FOR_PASSWORD

_FIRST_WAIT = timedelta(seconds=1)


class _Refusal(NamedTuple):
    reply: tuple[int, str | bytes]
    at: datetime
    wait: timedelta


_refusals: dict[tuple[object, ...], _Refusal] = {}


@contextmanager
def unless_just_refused() -> Iterator[None]:
    """Repeat the server's last refusal without asking it, for a time that doubles with each refusal."""
    account = settings.EMAIL_HOST, settings.EMAIL_PORT, settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD
    if (last := _refusals.get(account)) and last.at <= timezone.now() < last.at + last.wait:
        raise smtplib.SMTPAuthenticationError(*last.reply)
    try:
        yield
    except smtplib.SMTPAuthenticationError as error:
        wait = min(last.wait * 2, timedelta(seconds=LONGEST_RETRY_FOR_PASSWORD)) if last else _FIRST_WAIT
        _refusals[account] = _Refusal((error.smtp_code, error.smtp_error), timezone.now(), wait)
        raise
    _refusals.pop(account, None)
