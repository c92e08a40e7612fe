"""Serves the client's files, which are the same for every user, and the page that confirms an account's deletion.

The files' URLs contain a hash of them all, so a browser can cache them indefinitely and cannot mix two releases.
"""

import gzip
import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import urljoin

from django.conf import settings
from django.core.signals import setting_changed
from django.dispatch import receiver
from django.http import Http404, HttpRequest, HttpResponse
from django.template import Context, Engine
from django.urls import path, re_path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.links import user_of_link
from accounts.pages import dead_link, render_page
from games.players.deletion import delete_account, is_deleted
from perudo_api.common.problems import Problem

CLIENT = Path(__file__).parent / "client"
# The first segment of each path in `client/routes.js`.
SCREENS = (
    *("authorize", "clubs", "games", "invite", "join", "keep", "leaderboard", "lobby", "new"),
    *("pages", "players", "programs", "rules", "settings", "signin", "tournaments"),
)
_SHOWN_SETTINGS = ("SITE_NAME", "REGISTRATION", "BASE_URL")  # The page and the manifest hold them.
_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webmanifest": "application/manifest+json",
}

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types worker"
)
# JSDoc, and comments that have a line to themselves. Leaving them out makes the first load a tenth smaller.
_COMMENT = re.compile(rb"/\*\*\s.*?\*/|^ *// [^\n]*", re.DOTALL | re.MULTILINE)
_IMPORT = re.compile(rb'^(?:import|.* from) "(\.[^"]+)";$', re.MULTILINE)
_ACCEPTS_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class File:
    content_type: str
    plain: bytes
    gzipped: bytes


@dataclass(frozen=True, slots=True)
class Bundle:
    version: str
    files: dict[str, File]


@cache
def bundle() -> Bundle:
    """The files are read and compressed once in each process."""
    return read_bundle(CLIENT)


@receiver(setting_changed)
def _forget_bundle(setting: str, **_signal: object) -> None:
    if setting in _SHOWN_SETTINGS:
        bundle.cache_clear()


def read_bundle(folder: Path) -> Bundle:
    paths = sorted(path for path in folder.rglob("*") if path.suffix in _TYPES)
    sources = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    site = {name: getattr(settings, name) for name in _SHOWN_SETTINGS}
    version = hashlib.sha256(repr((sources, site)).encode()).hexdigest()[:12]
    sources |= {name: _COMMENT.sub(_line_breaks, data) for name, data in sources.items() if name.endswith(".js")}
    root = f"/client/{version}/"
    modules = sorted(imported_by("main.js", sources))  # Preloaded, which saves a round trip for each level of imports.
    styles = [name for name in sources if name.endswith(".css") and not name.startswith("styles/lazy/")]
    context = Context(
        {"root": root, "modules": modules, "styles": styles, "name_json": json.dumps(settings.SITE_NAME), **site}
    )
    for name in ("index.html", "app.webmanifest"):
        sources[name] = Engine().from_string(sources[name].decode()).render(context).encode()
    precached = [name for name in sources if name != "worker.js" and not name.endswith(".png")]
    release = json.dumps({"root": root, "files": precached, "screens": SCREENS, "name": settings.SITE_NAME})
    sources["worker.js"] = f"const RELEASE = {release};\n".encode() + sources["worker.js"]
    files = {
        name: File(_TYPES[Path(name).suffix], data, gzip.compress(data, mtime=0)) for name, data in sources.items()
    }
    return Bundle(version, files)


def imported_by(entry: str, sources: Mapping[str, bytes]) -> set[str]:
    """Return a module and all that load with it. A dynamic `import()` is not followed."""
    found, waiting = set(), [entry]
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += [urljoin(name, target.decode()) for target in _IMPORT.findall(sources[name])]
    return found


def _line_breaks(comment: re.Match[bytes]) -> bytes:
    """Keep the line numbers, for stack traces."""
    return b"\n" * comment[0].count(b"\n")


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


@never_cache
def confirm_deletion(request: HttpRequest, token: str) -> HttpResponse:
    """A user who has no password confirms here, from an emailed link."""
    try:
        user = user_of_link(token, "delete")
    except Problem:
        return dead_link(request)
    if request.method != "POST":
        text = _("This deletes {name} for good, and resigns all its running games. It cannot be undone.")
        return render_page(request, user, _("Delete your account"), text, button=_("Delete my account"))
    delete_account(user)
    title = _("Account deleted") if is_deleted(user) else _("Your account is being deleted")
    return render_page(request, user, title, _("Thank you for playing."))


urlpatterns = [  # Every screen gets the same page, which does its own routing.
    re_path(rf"^(?:(?:{'|'.join(SCREENS)})(?:/.*)?)?$", current, {"name": "index.html"}),
    path("worker.js", current, {"name": "worker.js"}),
    path("app.webmanifest", current, {"name": "app.webmanifest"}),
    path("favicon.ico", current, {"name": "icons/192.png"}),
    path("client/<slug:version>/<path:name>", versioned),
    path("delete/<slug:token>", confirm_deletion),
]
