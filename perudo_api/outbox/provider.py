"""Authenticates the mail provider's webhook requests."""

import base64

from django.conf import settings
from django.utils.crypto import constant_time_compare


def is_mail_provider(authorization: str) -> bool:
    scheme, _, credentials = authorization.partition(" ")
    expected = base64.b64encode(settings.MAIL_WEBHOOK_SECRET.encode()).decode()
    return bool(expected) and scheme.lower() == "basic" and constant_time_compare(credentials, expected)
