"""The account under which Postgres runs, since it refuses to run as root."""

import os
import pwd
from pathlib import Path
from typing import Any

from perudo_api.common.data_folder import LocalError, is_root

# Debian reserves this group id and never gives it out. Other programs that run as `nobody` have another group,
# so the kernel does not let them look into our processes, or reach the data through /proc.
_GROUP = 65533


def unprivileged() -> dict[str, Any]:
    """Return the arguments with which `subprocess` drops root, if we are root."""
    return {"user": _nobody(), "group": _GROUP, "extra_groups": []} if is_root() else {}


def hand_over(folder: Path) -> None:
    """Give `folder` to that account, with all in it: a copy made by root is root's."""
    if is_root() and folder.stat().st_uid != _nobody():
        for path in [*folder.rglob("*"), folder]:
            os.chown(path, _nobody(), _GROUP, follow_symlinks=False)


def require_no_other_owner(cluster: Path) -> None:
    """After `hand_over`, an ordinary user's server could not open its own database."""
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
