"""The client's files, read and compressed once in each process.

Their URLs contain a hash of all the files, so a browser can cache them indefinitely and cannot mix two releases.
"""

import gzip
import hashlib
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from django.template import Context, Engine

CLIENT = Path(__file__).parent / "client"
# The first segment of each path in `client/routes.js`.
SCREENS = ("games", "join", "keep", "leaderboard", "lobby", "new", "players", "rules", "settings", "signin")
_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webmanifest": "application/manifest+json",
}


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
    return read_bundle(CLIENT)


def read_bundle(folder: Path) -> Bundle:
    paths = sorted(path for path in folder.rglob("*") if path.suffix in _TYPES)
    sources = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    version = hashlib.sha256(repr(sources).encode()).hexdigest()[:12]
    root = f"/client/{version}/"
    # Every module is preloaded, so a page left open during an upgrade never requests a file of the old release.
    modules = [name for name in sources if name.endswith(".js") and not name.startswith(("locales/", "worker.js"))]
    context = Context({"root": root, "modules": modules, "styles": [name for name in sources if name.endswith(".css")]})
    for name in ("index.html", "app.webmanifest"):
        sources[name] = Engine().from_string(sources[name].decode()).render(context).encode()
    precached = [name for name in sources if name != "worker.js" and not name.endswith(".png")]
    release = json.dumps({"root": root, "files": precached, "screens": SCREENS})
    sources["worker.js"] = f"const RELEASE = {release};\n".encode() + sources["worker.js"]
    files = {
        name: File(_TYPES[Path(name).suffix], data, gzip.compress(data, mtime=0)) for name, data in sources.items()
    }
    return Bundle(version, files)
