"""Django's settings that keep a public site on HTTPS. TLS ends at a proxy, which sets `X-Forwarded-Proto`."""

from typing import Any
from urllib.parse import urlsplit

from perudo_api.common import environment


def settings_for(base_url: str) -> dict[str, Any]:
    scope = environment.choice("PERUDO_STRICT_HTTPS", "host", "domain", "off")
    if not base_url.startswith("https://") or scope == "off":
        return {}
    return {
        "SECURE_PROXY_SSL_HEADER": ("HTTP_X_FORWARDED_PROTO", "https"),
        "SECURE_SSL_REDIRECT": True,
        "SECURE_SSL_HOST": urlsplit(base_url).netloc,
        "SECURE_REDIRECT_EXEMPT": [r"^(healthz|readyz|metrics)$"],
        "SECURE_HSTS_SECONDS": 365 * 24 * 3600,
        "SECURE_HSTS_INCLUDE_SUBDOMAINS": scope == "domain",
        "SECURE_HSTS_PRELOAD": scope == "domain",
    }
