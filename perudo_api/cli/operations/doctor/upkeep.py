"""The checks of the settings file and of backups. Django must be loaded before this is imported."""

import os
import socket
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from games.models import Backup
from perudo_api.cli.operations.doctor import Finding, ok, warning
from perudo_api.common import settings_file
from perudo_api.common.data_folder import DataFolder

_BACKUP_FIX = "Run `perudo backup FOLDER` daily. docs/own-server.md has a timer that does."


def check_settings_file() -> Iterator[Finding]:
    folder = DataFolder(settings.DATA_DIR)
    if not (path := folder.settings_file).exists():
        return
    saved = settings_file.values(folder)
    if path.stat().st_mode & 0o027:
        yield warning(f"Other users may read or change {path}, which holds passwords.", f"Run `chmod 600 {path}`.")
    if overridden := [name for name, value in saved.items() if os.environ.get(name, value) != value]:
        fix = "Unset them, or remove their lines. These checks use the environment's values."
        yield warning(f"The environment overrides {', '.join(overridden)} in {path}.", fix)
    else:
        yield ok(f"{path} is read.")


def check_backup() -> Finding:
    if not (backup := Backup.newest()):
        return warning("None is recorded.", _BACKUP_FIX)
    hours = (timezone.now() - backup.made_at).total_seconds() / 3600
    made = f"The last was made {hours:,.1f} hours ago"
    if backup.is_overdue:
        return warning(f"{made}.", f"{_BACKUP_FIX} If you have that, read `journalctl -u perudo-backup`.")
    if backup.machine == socket.gethostname() and _is_gone(Path(backup.path)):
        return warning(f"{made}, but {backup.path} is gone.", "Unless you moved it elsewhere, make another.")
    return ok(f"{made}: {backup.path} on {backup.machine}.")


def _is_gone(path: Path) -> bool:
    try:
        return not path.exists()
    except OSError:  # Its folder is closed to this user.
        return False
