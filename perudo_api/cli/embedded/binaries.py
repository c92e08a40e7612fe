"""Finding Postgres and Valkey on this machine, or fetching them from conda-forge into a cache for all data folders."""

import fcntl
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from perudo_api.cli.embedded.postgres_user import unprivileged
from perudo_api.common.data_folder import LocalError, default_folder

OLDEST_POSTGRES = 14
FETCHED_POSTGRES = 18
OLDEST_BROKER = 6

_POSTGRES_HOMES = ("usr/lib/postgresql/*/bin", "usr/pgsql-*/bin", "opt/homebrew/opt/postgresql*/bin")
_DOWNLOAD_TIMEOUT_SECONDS = 30 * 60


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
        if _may_use_installed() and (found := shutil.which(name)) and _major(Path(found)) >= OLDEST_BROKER:
            return Path(found)
    return fetch("valkey-server", 9) / "valkey-server"


def _may_use_installed() -> bool:
    return os.environ.get("PERUDO_BINARIES", "").strip().lower() != "fetch"


def _postgres_homes() -> Iterator[Path]:
    """Yield candidate folders. Of two with the same version, the later one is preferred."""
    yield from cache_folder().glob("postgresql-*/bin")
    if _may_use_installed():
        for pattern in _POSTGRES_HOMES:
            yield from Path("/").glob(pattern)
        if on_path := shutil.which("postgres"):
            yield Path(on_path).resolve().parent


def _major(program: Path, **account: Any) -> int:
    """Return a program's major version, or 0 if it does not run."""
    try:
        done = subprocess.run([program, "--version"], capture_output=True, text=True, timeout=20, cwd="/", **account)
    except (OSError, subprocess.TimeoutExpired):
        return 0
    version = re.search(r"(?:\) |v=)(\d+)", done.stdout)
    return int(version[1]) if version else 0


def cache_folder() -> Path:
    # The user that runs Postgres cannot read root's home folder.
    return default_folder("PERUDO_CACHE_DIR", for_root="/var/cache/perudo", xdg="XDG_CACHE_HOME", in_home=".cache")


def fetch(package: str, major: int) -> Path:
    """Return the folder of a package's programs, after downloading it if this is the first time."""
    cache = cache_folder()
    prefix = cache / f"{package}-{major}"
    if (prefix / "complete").exists():
        return prefix / "bin"
    umask = os.umask(0o022)
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with (cache / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (prefix / "complete").exists():
                _download(package, major, prefix)
    except OSError as error:
        raise LocalError(f"Cannot write to {cache}: {error.strerror}. Set PERUDO_CACHE_DIR to another.") from None
    finally:
        os.umask(umask)
    return prefix / "bin"


def _download(package: str, major: int, prefix: Path) -> None:
    print(f"Fetching {package} {major} from conda-forge into {prefix.parent}. This happens once.", flush=True)
    shutil.rmtree(prefix, ignore_errors=True)
    # A subprocess can be stopped at any point, and its threads and memory are freed when it exits.
    command = [sys.executable, "-P", "-m", "perudo_api.cli.embedded.installer", f"{package} {major}.*", str(prefix)]
    try:
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True, timeout=_DOWNLOAD_TIMEOUT_SECONDS)
        cause = (done.stdout.strip() or f"the installer ended with status {done.returncode}") if done.returncode else ""
    except subprocess.TimeoutExpired:
        cause = "it took too long"
    if cause:
        shutil.rmtree(prefix, ignore_errors=True)
        raise LocalError(
            f"Could not fetch {package} {major}: {cause}. Check the network and try again, install it yourself, "
            "or set PERUDO_DATABASE_URL and PERUDO_BROKER_URL."
        )
    os.sync()
    (prefix / "complete").touch()
