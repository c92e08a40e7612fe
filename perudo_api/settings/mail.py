"""Django's and Anymail's settings for mail, from PERUDO_EMAIL_URL and related variables."""

import importlib.util
import ipaddress
import re
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

from perudo_api.common import environment

_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465, "smtp+ssl": 465}


def domain(base_url: str) -> str:
    """Return the domain of reply addresses."""
    host = urlsplit(base_url).hostname or ""
    try:
        ipaddress.ip_address(host)
        host = ""
    except ValueError:
        pass
    chosen = environment.text("PERUDO_MAIL_DOMAIN", host if "." in host else "perudo.localhost").lower()
    if not re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)+", chosen):
        raise ImproperlyConfigured(f"PERUDO_MAIL_DOMAIN must be a domain, such as play.example.org, not {chosen!r}.")
    return chosen


def backend() -> dict[str, Any]:
    url = urlsplit(environment.url("PERUDO_EMAIL_URL", *_PORTS, "anymail"))
    secret = environment.text("PERUDO_MAIL_WEBHOOK_SECRET")
    if secret and not re.fullmatch(r"[^:]+:.{16,}", secret):
        raise ImproperlyConfigured("PERUDO_MAIL_WEBHOOK_SECRET must be NAME:PASSWORD, with 16 characters or more.")
    anymail = {"WEBHOOK_SECRET": secret, "REQUESTS_TIMEOUT": 20, "IGNORE_UNSUPPORTED_FEATURES": True}
    if not url.scheme:
        return {"ANYMAIL": anymail, "EMAIL_BACKEND": "perudo_api.outbox.folder_backend.FolderBackend"}
    if url.scheme == "anymail":
        provider = url.netloc.lower()
        if not (provider.isidentifier() and importlib.util.find_spec(f"anymail.backends.{provider}")):
            raise ImproperlyConfigured(
                "PERUDO_EMAIL_URL must name a provider of Anymail's, as anymail://postmark does."
            )
        options = {f"{provider}_{name}".upper(): value for name, value in parse_qsl(url.query)}
        return {"ANYMAIL": anymail | options, "EMAIL_BACKEND": f"anymail.backends.{provider}.EmailBackend"}
    if not url.hostname:
        raise ImproperlyConfigured("PERUDO_EMAIL_URL must name a host, as smtp+tls://NAME:PASSWORD@HOST does.")
    port = url.port or _PORTS[url.scheme]
    # `smtps` means TLS from the first byte to some tools and STARTTLS to others. The port tells which is meant.
    implicit_tls = url.scheme == "smtp+ssl" or (url.scheme == "smtps" and port not in (25, 587))
    return {
        "ANYMAIL": anymail,
        "EMAIL_BACKEND": "django.core.mail.backends.smtp.EmailBackend",
        "EMAIL_HOST": url.hostname,
        "EMAIL_PORT": port,
        "EMAIL_HOST_USER": unquote(url.username or ""),
        "EMAIL_HOST_PASSWORD": unquote(url.password or ""),
        "EMAIL_USE_SSL": implicit_tls,
        "EMAIL_USE_TLS": url.scheme != "smtp" and not implicit_tls,
    }
