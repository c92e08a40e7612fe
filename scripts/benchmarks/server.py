"""`perudo up` on a folder and ports of its own."""

import http.client
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
from django.db import connection
from django.utils import timezone

from perudo_api.cli.embedded.binaries import find_postgres
from perudo_api.common.data_folder import DataFolder
from scripts.benchmarks.report import progress, require


@dataclass
class Cluster:
    """The running Postgres of a data folder."""

    folder: DataFolder

    def use(self, database: str = "perudo") -> None:
        """Point this process's ORM at one of this server's databases."""
        chosen = {"HOST": str(self.folder.postgres_socket_dir), "NAME": database}
        if not chosen.items() <= connection.settings_dict.items():
            connection.close()
            connection.settings_dict.update(chosen)

    def sql(self, statement: str, *values: Any, database: str = "perudo") -> list[tuple[Any, ...]]:
        self.use(database)
        with connection.cursor() as cursor:
            cursor.execute(statement, values or None)
            return list(cursor.fetchall()) if cursor.description else []

    def postgres_tool(self, name: str, *arguments: object) -> str:
        program = find_postgres(int((self.folder.cluster / "PG_VERSION").read_text())) / name
        command = [program, "--host", self.folder.postgres_socket_dir, "--port", 5432, "--username", "perudo"]
        done = subprocess.run([str(word) for word in (*command, *arguments)], capture_output=True, text=True)
        require(done.returncode == 0, f"{name} failed: {done.stderr[-500:]}")
        return done.stdout

    def cache_files(self) -> None:
        """Read the tables and indexes into the kernel's cache, where a server with enough memory comes to have them."""
        buffer = bytearray(2**22)
        for path in progress(list(self.folder.cluster.glob("base/*/*")), "caching files"):
            with suppress(FileNotFoundError), path.open("rb", buffering=0) as file:
                while file.readinto(buffer):
                    pass

    def evict_files(self) -> None:
        self.sql("CHECKPOINT")  # The kernel keeps a page that it has yet to write.
        for path in self.folder.cluster.glob("base/*/*"):
            with suppress(FileNotFoundError), path.open("rb") as file:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


@dataclass
class Server(Cluster):
    port: int
    process: psutil.Process

    def settle(self) -> None:
        """Wait until finished games are processed, then vacuum and checkpoint, so that neither disturbs a trial."""
        wait_for(lambda: not self.sql("SELECT 1 FROM games_tally LIMIT 1"), "Finished games were never counted.")
        self.sql("VACUUM ANALYZE")
        self.sql("CHECKPOINT")

    def megabytes(self, only: str = "") -> float:
        """Return the PSS, which divides each shared page among the processes that share it."""
        return self._total(only, lambda process: process.memory_full_info().pss) / 1e6

    def cpu_seconds(self, only: str = "") -> float:
        """Return the user and system time, including that of children that have exited."""
        return self._total(only, lambda process: sum(process.cpu_times()[:4]))

    def _total(self, only: str, read: Callable[[psutil.Process], float]) -> float:
        total = 0.0
        for child in [self.process, *self.process.children()]:
            if only in " ".join(child.cmdline()):
                for process in [child, *child.children(recursive=True)] if child != self.process else [child]:
                    with suppress(psutil.NoSuchProcess):
                        total += read(process)
        return total


@contextmanager
def serving(program: Path | None = None, data: Path | None = None, /, **settings: str) -> Iterator[Server]:
    """`program` is the `perudo` command of another version. `data` is a folder to use in place of a temporary one."""
    with tempfile.TemporaryDirectory(prefix="perudo-bench-") as scratch, Path(scratch, "log").open("w+") as log:
        folder, port = DataFolder(data or Path(scratch, "data")), free_port()
        options = ["--data-dir", str(folder.path), "--port", str(port), "--smtp-port", str(free_port())]
        command = [str(program)] if program else [sys.executable, "-m", "perudo_api.cli.main"]
        # Another version must not find this one's code, on the path or in the working directory.
        env, cwd = (os.environ | {"PYTHONPATH": ""}, scratch) if program else (os.environ.copy(), None)
        began = timezone.now()
        process = subprocess.Popen([*command, "up", *options], env=env | settings, cwd=cwd, stdout=log, stderr=log)
        try:
            wait_for(lambda: process.poll() is not None or _is_ready(port), "The server did not start.")
            require(process.poll() is None, f"The server did not start: {Path(log.name).read_text()[-1000:]}")
            server = Server(folder, port, psutil.Process(process.pid))
            for setting in ("fsync", "synchronous_commit", "full_page_writes"):
                require(server.sql(f"SHOW {setting}") == [("on",)], f"{setting} is not on.")
            beating = "SELECT 1 FROM games_heartbeat WHERE at > %s"
            wait_for(lambda: len(server.sql(beating, began)) == 3, "A role did not start.")
            yield server
            output = Path(log.name).read_text()
            require("Traceback" not in output, f"The server logged an error: {output[-2000:]}")
        finally:
            connection.close()
            process.terminate()
            process.wait()


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def wait_for(probe: Callable[[], object], failure: str, seconds: float = 600) -> None:
    deadline = time.monotonic() + seconds
    while not probe():
        require(time.monotonic() < deadline, failure)
        time.sleep(0.1)


def _is_ready(port: int) -> bool:
    with suppress(OSError, http.client.HTTPException):
        client = http.client.HTTPConnection("127.0.0.1", port, timeout=5)
        client.request("GET", "/readyz")
        return client.getresponse().status == 200
    return False
