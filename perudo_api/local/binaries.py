"""Finding Postgres and Valkey on this machine, or fetching them."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from perudo_api.local.account import unprivileged
from perudo_api.local.download import cache_folder, fetch
from perudo_api.local.errors import LocalError

OLDEST_POSTGRES = 14
FETCHED_POSTGRES = 18
OLDEST_BROKER = 6

_POSTGRES_HOMES = ("usr/lib/postgresql/*/bin", "usr/pgsql-*/bin", "opt/homebrew/opt/postgresql*/bin")


def find_postgres(major: int | None) -> Path:
    """Return the folder of Postgres's programs: of version `major` for existing data, or else the newest."""
    found = {
        version: home
        for home in _postgres_homes()
        if (home / "initdb").exists() and (version := _major(home / "postgres", **unprivileged())) >= OLDEST_POSTGRES
    }
    if home := found.get(major or max(found, default=0)):
        return home
    wanted = major or FETCHED_POSTGRES
    home = fetch("postgresql", wanted)
    if _major(home / "postgres", **unprivileged()) != wanted:
        raise LocalError(
            f"Cannot run {home / 'postgres'}. Set PERUDO_CACHE_DIR to a folder that every user can enter "
            "and run programs from, or install Postgres."
        )
    return home


def find_broker() -> Path:
    for name in ("valkey-server", "redis-server"):
        if _may_use_the_machines() and (found := shutil.which(name)) and _major(Path(found)) >= OLDEST_BROKER:
            return Path(found)
    return fetch("valkey-server", 9) / "valkey-server"


def _may_use_the_machines() -> bool:
    return os.environ.get("PERUDO_BINARIES", "").strip().lower() != "fetch"


def _postgres_homes() -> Iterator[Path]:
    """Of two with the same version, the later wins."""
    yield from cache_folder().glob("postgresql-*/bin")
    if _may_use_the_machines():
        for pattern in _POSTGRES_HOMES:
            yield from Path("/").glob(pattern)
        if on_path := shutil.which("postgres"):
            yield Path(on_path).resolve().parent


def _major(program: Path, **account: Any) -> int:
    """Return a program's major version, or 0 if it does not run."""
    try:
        said = subprocess.run([program, "--version"], capture_output=True, text=True, timeout=20, cwd="/", **account)
    except (OSError, subprocess.TimeoutExpired):
        return 0
    version = re.search(r"(?:\) |v=)(\d+)", said.stdout)
    return int(version[1]) if version else 0
