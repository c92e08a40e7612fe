"""Fetching a program from conda-forge into the cache, which all data folders share."""

import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path

from perudo_api.local.errors import LocalError
from perudo_api.local.folder import default_folder

_PATIENCE_SECONDS = 30 * 60


def cache_folder() -> Path:
    # Root's home is closed to the account that runs Postgres.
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
    # A process of its own: it can be stopped at any point, and its threads and memory do not stay with us.
    command = [sys.executable, "-P", "-m", "perudo_api.local.installer", f"{package} {major}.*", str(prefix)]
    try:
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True, timeout=_PATIENCE_SECONDS)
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
