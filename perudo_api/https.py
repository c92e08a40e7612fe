"""Holding a public site to HTTPS. TLS ends at a proxy, so only `X-Forwarded-Proto` tells how a request came."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from perudo_api import environment

if TYPE_CHECKING:  # The settings load this module, and beat has no other use for Django's 10 MB.
    from django.http import HttpRequest, HttpResponseBase

_HEADER = "HTTP_X_FORWARDED_PROTO"
_PRESUMED = "https, presumed"  # Django reads up to the comma.


def settings_for(base_url: str) -> dict[str, Any]:
    scope = environment.choice("PERUDO_STRICT_HTTPS", "host", "domain", "off")
    if not base_url.startswith("https://") or scope == "off":
        return {}
    return {
        "SECURE_PROXY_SSL_HEADER": (_HEADER, "https"),
        "SECURE_SSL_REDIRECT": True,
        "SECURE_SSL_HOST": urlsplit(base_url).netloc,
        "SECURE_REDIRECT_EXEMPT": [r"^(healthz|readyz|metrics)$"],
        "SECURE_HSTS_SECONDS": 365 * 24 * 3600,
        "SECURE_HSTS_INCLUDE_SUBDOMAINS": scope == "domain",
        "SECURE_HSTS_PRELOAD": scope == "domain",
    }


class Scheme:
    """Gets a request without that header past the redirect, and then leaves it as it came.

    It is from loopback, or from a proxy that does not say, and would be redirected for ever.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        said = request.META.get(_HEADER, "").partition(",")[0].strip().lower()
        request.META[_HEADER] = said if said in ("http", "https") else _PRESUMED
        return self.get_response(request)

    def process_view(self, request: HttpRequest, *view: object) -> None:
        if request.META[_HEADER] == _PRESUMED:
            del request.META[_HEADER]
