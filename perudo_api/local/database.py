"""The database for a command that runs on its own."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

from perudo_api.local.account import require_no_other_owner
from perudo_api.local.errors import LocalError
from perudo_api.local.folder import DataFolder
from perudo_api.local.postgres import RECOVERY_SECONDS, Postgres, answers


def is_embedded() -> bool:
    return not os.environ.get("PERUDO_DATABASE_URL", "").strip()


@contextmanager
def database(folder: DataFolder) -> Iterator[None]:
    """Use the folder's Postgres if it is running, or else run it for this while."""
    if not is_embedded():
        yield
        return
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        with folder.lock() as ours:
            if ours:
                require_no_other_owner(folder.cluster)
                postgres = Postgres(folder)
                try:
                    postgres.start()
                    postgres.wait_until_ready(RECOVERY_SECONDS)
                    postgres.create_database()
                    yield
                finally:
                    postgres.stop()
                return
        if answers(folder):
            yield
            return
        time.sleep(0.2)
    raise LocalError(f"Process {folder.holder()} is using {folder.path}, but its database does not answer.")
