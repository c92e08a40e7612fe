"""The embedded Postgres. It has no TCP port, and its socket is in a folder that other users cannot enter."""

import os
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
import psycopg

from perudo_api.cli.embedded.binaries import find_postgres
from perudo_api.cli.embedded.child import Child, kill_and_wait
from perudo_api.cli.embedded.postgres_user import chown_to_postgres_user, require_no_other_owner, unprivileged
from perudo_api.common import environment
from perudo_api.common.data_folder import DataFolder, LocalError, is_root

NAME = "perudo"  # The name of both the role and the database.
RECOVERY_SECONDS = 600

_SETTINGS = {
    "listen_addresses": "",
    "port": "5432",
    "unix_socket_directories": ".",
    "unix_socket_permissions": "0700",
    # Keep failed statements, and rows that violate a constraint, out of the log: they can contain a player's dice.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_checkpoints": "off",
}


class Postgres(Child):
    stop_signal = signal.SIGINT  # Its "fast" shutdown, which does not wait for clients.

    def __init__(self, folder: DataFolder) -> None:
        self.programs = find_postgres(_major_version(folder))
        options = [f"--{name}={value}" for name, value in _SETTINGS.items()]
        if (needed := connections_needed()) > 100:  # Up to Postgres's default, postgresql.conf decides.
            options.append(f"--max_connections={needed}")
        super().__init__("database", folder, [str(self.programs / "postgres"), *options])
        self.log = folder.cluster.parent / "postgres.log"

    def start(self) -> None:
        if not self.folder.cluster.exists():
            self._make_cluster()
        self._remove_stale_server()
        with _cluster_access(self.folder.cluster) as (path, options):
            self._spawn([*self.command, "-D", path], env={"LC_ALL": "C"}, **options)

    def ready(self) -> bool:
        return accepts_connections(self.folder)

    def create_database(self) -> None:
        with _connect(self.folder) as connection:
            if not connection.execute("SELECT 1 FROM pg_database WHERE datname = %s", [NAME]).fetchone():
                connection.execute(f"CREATE DATABASE {NAME}")

    def _make_cluster(self) -> None:
        """Run initdb in a draft folder and rename it, so that an interrupted first start leaves no partial cluster."""
        draft = self.folder.cluster.with_name("draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        # The C locale sorts alike under every build and C library, so the folder can move between machines.
        arguments = ["--username", NAME, "--auth=trust", "--encoding=UTF8", "--locale=C", "--data-checksums"]
        with _cluster_access(draft) as (path, options):
            command = [str(self.programs / "initdb"), "-D", path, *arguments]
            done = subprocess.run(command, capture_output=True, text=True, **options)
        if done.returncode:
            cause = " ".join(done.stderr.split())[:300]
            raise LocalError(f"Cannot make a database in {self.folder.path} ({cause}). Try another --data-dir.")
        with (draft / "postgresql.conf").open("a") as configuration:  # Not a flag, so the operator can change it.
            configuration.write("shared_buffers = 32MB  # The kernel's cache holds the rest.\n")
        draft.rename(self.folder.cluster)
        # Make the rename durable. If a power cut undid it, the next start would delete real games as a draft.
        for parent in self.folder.cluster.parents[:2]:
            descriptor = os.open(parent, os.O_RDONLY)
            os.fsync(descriptor)
            os.close(descriptor)

    def _remove_stale_server(self) -> None:
        """Stop a server that outlived its `perudo up`, and delete lock files, whose PID may have been reused.

        Postgres itself still refuses to start while any old process is attached to the cluster's shared memory.
        """
        pid_file = self.folder.cluster / "postmaster.pid"
        with suppress(OSError, ValueError, psutil.Error):
            pid, _, started = pid_file.read_text().splitlines()[:3]
            process = psutil.Process(int(pid))
            is_same_process = process.name() == "postgres" and abs(process.create_time() - int(started)) < 10
            if is_same_process and self._serves_this_cluster(process):
                kill_and_wait(process, self.stop_signal)
        pid_file.unlink(missing_ok=True)
        (self.folder.cluster / ".s.PGSQL.5432.lock").unlink(missing_ok=True)

    def _serves_this_cluster(self, process: psutil.Process) -> bool:
        """In a copy of a running folder, the PID file names the original's server, which must not be stopped."""
        try:
            return Path(process.cwd()) == self.folder.cluster
        except psutil.AccessDenied:
            return accepts_connections(self.folder)


def connections_needed() -> int:
    """Return the most that `perudo up` can open, with some to spare for commands."""
    web = environment.web_workers()
    return 13 * web + environment.game_workers() + 30


def accepts_connections(folder: DataFolder) -> bool:
    try:
        _connect(folder).close()
    except psycopg.OperationalError:
        return False
    return True


def _connect(folder: DataFolder) -> psycopg.Connection[Any]:
    host = str(folder.postgres_socket_dir)
    return psycopg.connect(host=host, port=5432, user=NAME, dbname="postgres", autocommit=True, connect_timeout=5)


def _major_version(folder: DataFolder) -> int | None:
    """Data can be opened only by the major version that wrote it."""
    if not folder.cluster.exists():
        return None
    try:
        return int((folder.cluster / "PG_VERSION").read_text())
    except (OSError, ValueError):
        raise LocalError(f"{folder.cluster} has no readable PG_VERSION. Restore it from a backup.") from None


@contextmanager
def _cluster_access(cluster: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the path by which Postgres can open `cluster`, and the `subprocess` options to run it with.

    Under root it runs as `nobody`, who cannot traverse the parent folders, so it inherits an open descriptor.
    """
    chown_to_postgres_user(cluster)
    cluster.chmod(0o700)
    if not is_root():
        yield str(cluster), {"cwd": "/"}
        return
    descriptor = os.open(cluster, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield f"/proc/self/fd/{descriptor}", {"cwd": "/", "pass_fds": [descriptor], **unprivileged()}
    finally:
        os.close(descriptor)


def is_embedded() -> bool:
    return not os.environ.get("PERUDO_DATABASE_URL", "").strip()


@contextmanager
def database(folder: DataFolder) -> Iterator[None]:
    """Provide a one-off command with a database: start the embedded Postgres for this block, unless it is running."""
    if not is_embedded():
        yield
        return
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        with folder.lock() as locked:
            if locked:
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
        if accepts_connections(folder):
            yield
            return
        time.sleep(0.2)
    raise LocalError(f"Process {folder.lock_holder()} is using {folder.path}, but its database does not answer.")
