"""Recording each backup in the database, where every machine sees it. Django must be loaded first."""

import socket
from pathlib import Path

from games.models import Backup
from perudo_api.cli.operations.backup import Manifest, our_tables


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


def _as_text(path: Path) -> str:
    """A file's name need not be valid UTF-8."""
    return bytes(path).decode(errors="replace")
