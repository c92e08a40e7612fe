"""A small disk for Postgres's tables. Its log stays outside, since Postgres stops when that cannot be written."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from scripts.drills import namespaces
from scripts.drills.namespaces import command


def lacking() -> str | None:
    return namespaces.lacking("--mount", "mount", "umount")


class Disk:
    """A tmpfs in a private mount namespace, which the calling thread enters for good."""

    def __init__(self, cluster: Path, megabytes: int) -> None:
        self._path, self._saved, self._megabytes = cluster / "base", cluster.parent / "base", megabytes
        namespaces.unshare(namespaces.MOUNT)
        command("mount", "--make-rprivate", "/")

    def mount(self) -> None:
        self._path.rename(self._saved)
        self._path.mkdir()
        command("mount", "-t", "tmpfs", "-o", f"size={self._megabytes}m", "drill", self._path)
        command("cp", "-a", f"{self._saved}/.", self._path)

    def unmount(self) -> None:
        """Copy the tables back, so that the database of a failed drill can be examined."""
        if self._path.is_mount():
            shutil.rmtree(self._saved)
            command("cp", "-a", self._path, self._saved)
            command("umount", "--lazy", self._path)
            self._saved.replace(self._path)

    @contextmanager
    def full(self) -> Iterator[None]:
        filler = self._path / "filler"
        try:
            with filler.open("wb", buffering=0) as file, suppress(OSError):  # No space left on device.
                for _ in range(self._megabytes + 1):
                    file.write(bytes(2**20))
            yield
        finally:
            filler.unlink()
