"""The system user that runs Postgres when we are root, since Postgres refuses to run as root."""

import os
import pwd
from pathlib import Path
from typing import Any

from perudo_api.common.data_folder import LocalError, is_root

# Debian reserves this group id and never assigns it. Other programs that run as `nobody` have another group,
# so the kernel does not let them inspect our processes, or reach the data through /proc.
_GROUP = 65533


def unprivileged() -> dict[str, Any]:
    """Return the arguments with which `subprocess` drops root, if we are root."""
    return {"user": _nobody(), "group": _GROUP, "extra_groups": []} if is_root() else {}


def chown_to_postgres_user(folder: Path) -> None:
    """Change the owner recursively, since in a folder copied by root every file belongs to root."""
    if is_root() and folder.stat().st_uid != _nobody():
        for path in [*folder.rglob("*"), folder]:
            os.chown(path, _nobody(), _GROUP, follow_symlinks=False)


def require_no_other_owner(cluster: Path) -> None:
    """Refuse to run as root on another user's cluster: after the chown, that user's server could not open it."""
    if is_root() and cluster.exists() and (owner := cluster.stat().st_uid) not in (0, _nobody()):
        raise LocalError(
            f"{cluster} belongs to the user {owner}. Run this as that user, as in `sudo -u '#{owner}' perudo …`. "
            "If the server is to run as root, start it once with `perudo up`."
        )


def _nobody() -> int:
    try:
        return pwd.getpwnam("nobody").pw_uid
    except KeyError:
        return 65534
