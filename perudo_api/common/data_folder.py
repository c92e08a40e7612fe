"""The data folder: its layout, its secret keys and its lock."""

import fcntl
import hashlib
import os
import re
import secrets
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

# A Unix socket's path is limited to about 100 bytes, and ours also go into URLs. Other folders get a symlink in /tmp.
_FITS_A_SOCKET = re.compile(r"[A-Za-z0-9_./-]{1,70}")


class LocalError(Exception):
    """An error that the `perudo` command prints as one line, which gives the cause and the fix."""


def is_root() -> bool:
    return os.geteuid() == 0


def default_folder(setting: str, *, for_root: str, xdg: str, in_home: str) -> Path:
    if chosen := os.environ.get(setting, "").strip():
        return Path(chosen).expanduser().resolve()
    if is_root():
        return Path(for_root)
    return (Path(os.environ.get(xdg) or Path.home() / in_home) / "perudo").resolve()


@contextmanager
def private_file(path: Path) -> Iterator[BinaryIO]:
    """Write a file atomically and durably. Only its owner can read it."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".perudo-draft-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    os.fsync(folder)
    os.close(folder)


@dataclass(frozen=True)
class DataFolder:
    path: Path

    @classmethod
    def chosen(cls) -> Self:
        return cls(
            default_folder("PERUDO_DATA_DIR", for_root="/var/lib/perudo", xdg="XDG_DATA_HOME", in_home=".local/share")
        )

    @property
    def settings_file(self) -> Path:
        return self.path / "settings.env"

    @property
    def cluster(self) -> Path:
        return self.path / "postgres" / "data"

    @property
    def broker(self) -> Path:
        return self.path / "broker"

    @property
    def postgres_socket_dir(self) -> Path:
        return self._short_path / "postgres" / "data"

    @property
    def broker_socket(self) -> Path:
        return self._short_path / "broker" / "socket"

    def secret_key(self) -> str:
        """Return the key, or "" if `prepare` has not made it yet."""
        return self._read_key("secret_key")

    def old_secret_key(self) -> str:
        return self._read_key("secret_key.old")

    def rotate_secret_key(self, *, keep_old: bool) -> None:
        if keep_old:
            self._write_key("secret_key.old", self.secret_key())
        else:
            (self.path / "secret_key.old").unlink(missing_ok=True)
        self._write_key("secret_key", _new_key())

    def prepare(self) -> None:
        """Create whatever is missing. The folder itself may be readable by others, so each entry is made private."""
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            for private in (self.cluster.parent, self.broker):
                private.mkdir(mode=0o700, exist_ok=True)
                private.chmod(0o700)
            with suppress(OSError):  # There may be none, or it may belong to another user.
                self.settings_file.chmod(self.settings_file.stat().st_mode & 0o770)
            if not self.secret_key():
                self._write_key("secret_key", _new_key())
            self.ensure_symlink()
        except OSError as error:
            raise LocalError(
                f"Cannot use {self.path} as the data folder: {error.strerror}. "
                "Choose one of your own with --data-dir or PERUDO_DATA_DIR."
            ) from None

    def ensure_symlink(self) -> None:
        """Create the short symlink for the sockets' paths, if one is needed, or recreate it after a cleanup of /tmp."""
        link = self._short_path
        if link == self.path:
            return
        link.parent.mkdir(mode=0o700, exist_ok=True)
        found = link.parent.lstat()
        if found.st_uid != os.geteuid() or not stat.S_ISDIR(found.st_mode) or found.st_mode & 0o077:
            raise LocalError(f"{link.parent} is not private to you. Remove it, or use a shorter data folder.")
        if not link.is_symlink():
            link.symlink_to(self.path)

    @contextmanager
    def lock(self) -> Iterator[bool]:
        """Try to take the exclusive lock for running this folder's services, and yield whether it was taken."""
        descriptor = os.open(self.path / "lock", os.O_RDWR | os.O_CREAT, 0o600)
        try:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                held = True
            except BlockingIOError:
                held = False
            if held:
                os.ftruncate(descriptor, 0)
                os.write(descriptor, str(os.getpid()).encode())
            yield held
        finally:
            os.close(descriptor)

    def lock_holder(self) -> str:
        """Return the PID of the process that last took the lock."""
        return (self.path / "lock").read_text()

    @property
    def _short_path(self) -> Path:
        if _FITS_A_SOCKET.fullmatch(str(self.path)):
            return self.path
        return Path(f"/tmp/perudo-{os.geteuid()}") / hashlib.sha256(bytes(self.path)).hexdigest()[:16]

    def _read_key(self, name: str) -> str:
        try:
            return (self.path / name).read_text().strip()
        except OSError:
            return ""

    def _write_key(self, name: str, key: str) -> None:
        with private_file(self.path / name) as file:
            if is_root() and self.secret_key():  # The server may run as another user.
                os.fchown(file.fileno(), (self.path / "secret_key").stat().st_uid, -1)
            file.write(f"{key}\n".encode())


def _new_key() -> str:
    return secrets.token_urlsafe(48)
