"""The cookie in which the web client keeps its token.

It counts only in a request that has `HEADER`. Another site cannot send that, since CORS does not allow the header.
"""

from datetime import timedelta

from django.http import HttpRequest, HttpResponseBase
from django.http.request import split_domain_port

HEADER = "X-Perudo-Session"
LIFE = timedelta(days=400)  # The most that browsers allow. Each visit renews it.
_SECURE_NAME = "__Host-perudo"  # With this prefix, neither a subdomain nor a plain HTTP page can set it.


def is_requested(request: HttpRequest) -> bool:
    return HEADER in request.headers


def read_token(request: HttpRequest) -> str:
    if not is_requested(request):
        return ""
    return request.COOKIES.get(_SECURE_NAME if _is_https(request) else _plain_name(request), "")


def set_token(request: HttpRequest, response: HttpResponseBase, token: str) -> None:
    """An empty token deletes the cookie."""
    secure = _is_https(request)
    name = _SECURE_NAME if secure else _plain_name(request)
    response.set_cookie(name, token, max_age=LIFE if token else 0, secure=secure, httponly=True, samesite="Lax")


def _is_https(request: HttpRequest) -> bool:
    """The header's value is the page's scheme, since a proxy that ends TLS may not tell us."""
    return request.is_secure() or request.headers.get(HEADER) == "https"


def _plain_name(request: HttpRequest) -> str:
    """Browsers share cookies between ports, so two servers on one computer need different names."""
    return f"perudo{split_domain_port(request.headers.get('Host', ''))[1]}"
