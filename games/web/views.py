"""Serves the client's files. They are the same for every user, since all data comes from the public API."""

import re

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from games.web.bundle import bundle

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types worker"
)
_ACCEPTS_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", re.IGNORECASE)


@require_safe
def current(request: HttpRequest, name: str) -> HttpResponse:
    """Serve a file whose URL is the same in every release, so browsers must not cache it."""
    return _serve(request, name, "no-cache")


@require_safe
def versioned(request: HttpRequest, version: str, name: str) -> HttpResponse:
    if version != bundle().version or name not in bundle().files:
        raise Http404
    return _serve(request, name, "public, max-age=31536000, immutable")


def _serve(request: HttpRequest, name: str, caching: str) -> HttpResponse:
    file = bundle().files[name]
    headers = {"Cache-Control": caching, "Vary": "Accept-Encoding"}
    if name.endswith((".html", ".svg", "worker.js")):
        headers["Content-Security-Policy"] = POLICY
    if not request.is_secure():  # Django's default is ignored on plain HTTP, with an error in the console.
        headers["Cross-Origin-Opener-Policy"] = "unsafe-none"
    if _ACCEPTS_GZIP.search(request.headers.get("Accept-Encoding", "")) and len(file.gzipped) < len(file.plain):
        return HttpResponse(file.gzipped, file.content_type, headers=headers | {"Content-Encoding": "gzip"})
    return HttpResponse(file.plain, file.content_type, headers=headers)
