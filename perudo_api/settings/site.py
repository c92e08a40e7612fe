"""The site's address and name, who may register, and what it publishes under /.well-known/."""

import re
import unicodedata

from django.core.exceptions import ImproperlyConfigured

from perudo_api.common import environment
from perudo_api.common.text import DIRECTION_OVERRIDES

MAX_SITE_NAME_LENGTH = 40
REGISTRATION_MODES = ("open", "no_guests", "invite")


def clean_site_name(given: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", given).split())
    if len(name) > MAX_SITE_NAME_LENGTH:
        raise ImproperlyConfigured(
            f"PERUDO_SITE_NAME must have at most {MAX_SITE_NAME_LENGTH} characters, not {len(name)}."
        )
    for char in name:
        if unicodedata.category(char) in ("Cc", "Cs") or unicodedata.bidirectional(char) in DIRECTION_OVERRIDES:
            raise ImproperlyConfigured(f"PERUDO_SITE_NAME must be plain text in UTF-8, without {char!a}.")
    return name


def _items(name: str, pattern: str, example: str) -> list[str]:
    """Unlike `environment.words`, this keeps the letter case."""
    items = environment.text(name).replace(",", " ").split()
    for item in items:
        if not re.fullmatch(pattern, item):
            raise ImproperlyConfigured(f"{name} must list {example}, not {item!r}.")
    return items


BASE_URL = environment.url("PERUDO_BASE_URL", "https", "http").rstrip("/")
LISTENING_URL = environment.text("PERUDO_LISTENING_URL")  # `perudo up` and `perudo web` set it.
SITE_URL = BASE_URL or LISTENING_URL or "http://127.0.0.1:8000"
SITE_NAME = OTP_TOTP_ISSUER = clean_site_name(environment.text("PERUDO_SITE_NAME", "Perudo"))
REGISTRATION = environment.choice("PERUDO_REGISTRATION", *REGISTRATION_MODES)
FIND_MEMBER_INVITATION = "games.site.member_invitations.find"

SECURITY_CONTACTS = _items(
    "PERUDO_SECURITY_CONTACT", r"https://\S+|(mailto:)?[^\s@:/]+@[^\s@]+", "mail addresses or https:// URLs"
)
APPLE_APPS = _items("PERUDO_APPLE_APPS", r"[A-Z0-9]{10}\.[\w.-]+", "app ids such as ABCDE12345.org.example.perudo")
ANDROID_APPS = _items(
    "PERUDO_ANDROID_APPS",
    r"\w+(\.\w+)+=[0-9A-Fa-f]{2}(:?[0-9A-Fa-f]{2}){31}",
    "apps as PACKAGE=FINGERPRINT, with the SHA-256 fingerprint of the signing certificate",
)
