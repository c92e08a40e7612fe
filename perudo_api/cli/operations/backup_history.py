"""Recording each backup in the database, where every machine sees it, and deleting old ones.

Django must be loaded before this is imported.
"""

import re
import socket
from collections.abc import Iterator
from pathlib import Path

from games.models import Backup
from perudo_api.cli.operations.backup import Manifest, our_tables
from perudo_api.common.data_folder import LocalError

_DATED_NAME = re.compile(r"perudo-\d{8}-\d{6}\.zip")


def record(path: Path, manifest: Manifest, *, restored: bool = False) -> None:
    """Call it only for a complete file. A database that is not migrated yet has no table for the record."""
    if Backup._meta.db_table in our_tables():
        Backup.objects.create(
            made_at=manifest.made_at,
            machine=socket.gethostname(),
            path=_as_text(path.absolute()),
            size=path.stat().st_size,
            restored=restored,
        )


def delete_older(newest: Path, *, keep: int) -> Iterator[Path]:
    """Delete this site's dated backups beside `newest`, until `keep` are left with it, and yield each.

    A file is ours if a record has its name and size, so another site's backups can share the folder. The backup from
    which the site was restored stays, as do those made between it and the restore, which no record lists.
    """
    if Backup._meta.db_table not in our_tables():
        return
    older: dict[Path, Backup] = {}
    for backup in Backup.objects.filter(restored=False).order_by("-made_at"):
        path = newest.with_name(Path(backup.path).name)
        if path != newest and _DATED_NAME.fullmatch(path.name) and _has_size(path, backup.size):
            older.setdefault(path, backup)
    for path, backup in list(older.items())[keep - 1 :]:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise LocalError(f"The backup is good, but the old {path} cannot be deleted: {error.strerror}.") from None
        backup.delete()
        yield path


def _has_size(path: Path, size: int) -> bool:
    return path.is_file() and not path.is_symlink() and path.stat().st_size == size


def _as_text(path: Path) -> str:
    """A file's name need not be valid UTF-8."""
    return bytes(path).decode(errors="replace")
