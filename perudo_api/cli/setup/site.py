"""The questions about the site's name, its address and who may register. Django must be loaded first."""

import re
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings

from perudo_api.cli.setup.interview import BadAnswer, Interview
from perudo_api.settings.site import REGISTRATION_MODES, clean_site_name

_WHO_MAY_REGISTER = """Who may register?
  1. open       Anyone, and visitors can play as guests.
  2. no_guests  Anyone, with a name and a password.
  3. invite     Only invited people. Visitors see no games or players."""
_ADDRESS_EXAMPLE = "Write it like perudo.example.org, or `none`."


def ask(interview: Interview) -> dict[str, str]:
    """Return the settings to save."""
    name = interview.ask("name", "The site's name", clean_site_name, settings.SITE_NAME)
    interview.explain("Links in mail lead to the site's public address, such as perudo.example.org.", before="url")
    url = interview.ask("url", "Its address", clean_url, settings.BASE_URL or "none")
    interview.explain(_WHO_MAY_REGISTER, before="registration")
    registration = interview.ask("registration", "Registration", clean_registration, settings.REGISTRATION)
    changes = {"PERUDO_SITE_NAME": name, "PERUDO_BASE_URL": url, "PERUDO_REGISTRATION": registration}
    if url.startswith("https://") and not settings.TRUSTED_PROXIES:  # HTTPS needs a proxy, which is usually here.
        changes["PERUDO_TRUSTED_PROXIES"] = "127.0.0.1,::1"
    if settings.PROBE_URL and settings.PROBE_URL == settings.BASE_URL != url:  # A probe of it would stop all clocks.
        changes["PERUDO_PROBE_URL"] = url
    return changes


def clean_url(answer: str) -> str:
    """A name with no scheme gets HTTPS, unless no authority would give it a certificate."""
    if answer.lower() in ("none", "skip"):
        return ""
    if answer == settings.BASE_URL:
        return answer
    try:
        parts = urlsplit(answer if "://" in answer else f"//{answer}")
        host = (parts.hostname or "").rstrip(".").encode("idna").decode()
        port = f":{parts.port}" if parts.port else ""
    except ValueError:
        raise BadAnswer(f"That has a bad host or port. {_ADDRESS_EXAMPLE}") from None
    if parts.scheme not in ("", "http", "https") or "@" in parts.netloc:
        raise BadAnswer(f"That is not the address of a site. {_ADDRESS_EXAMPLE}")
    if parts.path.strip("/") or parts.query or parts.fragment:
        raise BadAnswer(f"The site needs a whole host, so give nothing after it. {_ADDRESS_EXAMPLE}")
    with suppress(ValueError):
        shown = f"[{host}]" if ip_address(host).version == 6 else host
        return f"{parts.scheme or 'http'}://{shown}{port}"
    is_local = host == "localhost" or host.endswith((".localhost", ".local"))
    if not re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)*", host) or not ("." in host or is_local or parts.scheme):
        raise BadAnswer(f"That is not a host's name. {_ADDRESS_EXAMPLE}")
    return f"{parts.scheme or ('http' if is_local else 'https')}://{host}{port}"


def clean_registration(answer: str) -> str:
    typed = re.sub(r"[\s-]+", "_", answer.lower().rstrip("."))
    for number, mode in enumerate(REGISTRATION_MODES, 1):
        if typed in (mode, str(number)):
            return mode
    raise BadAnswer(f"Give one of {', '.join(REGISTRATION_MODES)}.")
