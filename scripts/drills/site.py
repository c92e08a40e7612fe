"""The system under test: Postgres, a broker, and a separate process for each role, as on several machines."""

import os
import secrets
import signal
import socket
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil
import psycopg
from psycopg.rows import dict_row

from perudo_api.cli.embedded.broker import Broker
from perudo_api.cli.embedded.child import Child, kill_and_wait
from perudo_api.cli.embedded.postgres import NAME, Postgres
from perudo_api.cli.embedded.postgres_user import unprivileged
from perudo_api.common.data_folder import DataFolder, LocalError
from scripts.drills.disk import Disk
from scripts.drills.journal import Json
from scripts.drills.link import FAR, NEAR, Link

ROLES = ("web", "worker", "beat", "smtp")
PERUDO = [sys.executable, "-P", "-m", "perudo_api.cli.main"]
WAIT_SECONDS = 180

T = TypeVar("T")

_POOLER_PORT = 6432  # Only names its Unix socket. It opens no TCP port.
_POOLER_SETTINGS = f"""
[databases]
{NAME} = host={{host}} user={NAME}
[pgbouncer]
unix_socket_dir = /proc/self/cwd
listen_port = {_POOLER_PORT}
auth_type = any
pool_mode = transaction
max_client_conn = 500
server_login_retry = 1
"""


class Node(Child):
    """One `perudo ROLE`. Its name is also the `application_name` of its database connections."""

    stop_timeout = 60

    def __init__(self, role: str, number: int, folder: DataFolder, settings: dict[str, str]) -> None:
        self.role, self.port, self.settings = role, free_port(), settings
        address = ["--port", str(self.port)] if role in ("web", "smtp") else []
        super().__init__(f"{role}-{number}", folder, [*PERUDO, role, *address])
        self.log: Path = folder.path / f"{self.name}.log"
        self._logged = 0

    def start(self) -> None:
        self._logged = self.log.stat().st_size if self.log.exists() else 0
        self._spawn(self.command, env=self.settings | {"PGAPPNAME": self.name})

    def ready(self) -> bool:
        return b" is up" in self.log.read_bytes()[self._logged :] and (
            self.role not in ("web", "smtp") or self.listens()
        )

    def listens(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Database(Postgres):
    """Postgres, optionally with its tables on a small disk, and at the far end of a link."""

    disk: Disk | None = None
    link: Link | None = None

    def start(self) -> None:
        with self.link.far_side() if self.link else nullcontext():
            super().start()

    def _make_cluster(self) -> None:
        super()._make_cluster()
        if self.disk:
            self.disk.mount()
        if self.link:
            self.command.append(f"--listen_addresses={FAR}")
            with (self.folder.cluster / "pg_hba.conf").open("a") as rules:
                print(f"host all all {NEAR}/32 trust", file=rules)


class Pooler(Child):
    """PgBouncer, in transaction mode. Like Postgres it refuses root, so it runs in Postgres's folder."""

    stop_signal = signal.SIGQUIT

    def __init__(self, program: str, folder: DataFolder, host: str) -> None:
        super().__init__("pooler", folder, [program, "pgbouncer.ini"])
        self.log, self._host = folder.path / "pooler.log", host

    def start(self) -> None:
        (self.folder.cluster / "pgbouncer.ini").write_text(_POOLER_SETTINGS.format(host=self._host))
        self._spawn(self.command, cwd=self.folder.cluster, **unprivileged())

    def ready(self) -> bool:
        return (self.folder.cluster / f".s.PGSQL.{_POOLER_PORT}").exists()


class Site:
    """With `disk_megabytes` or `linked`, the calling thread enters namespaces, and so needs a process of its own."""

    def __init__(
        self,
        path: Path,
        *,
        copies: int,
        pooler: str | None = None,
        disk_megabytes: int = 0,
        linked: bool = False,
        **settings: str,
    ) -> None:
        self.folder = folder = DataFolder(path)
        folder.prepare()
        self.postgres, self.broker = Database(folder), Broker(folder)  # These may download, so they precede the link.
        self.disk = self.postgres.disk = Disk(folder.cluster, disk_megabytes) if disk_megabytes else None
        self.link = self.postgres.link = Link() if linked else None
        self.pooler = Pooler(pooler, folder, FAR if linked else "/proc/self/cwd") if pooler else None
        direct = f"postgres://{NAME}@{FAR}/{NAME}" if linked else self._database_url(5432)
        self.settings = {
            **{name: "" for name in os.environ if name.startswith("PERUDO_")},  # They might name a real server.
            "DJANGO_SETTINGS_MODULE": "perudo_api.settings",
            "PERUDO_DATA_DIR": str(path),
            "PERUDO_DATABASE_URL": self._database_url(_POOLER_PORT) if pooler else direct,
            "PERUDO_DATABASE_LISTEN_URL": direct if pooler else "",
            "PERUDO_BROKER_URL": f"redis+socket://{folder.broker_socket}",
            "PERUDO_SECRET_KEY": secrets.token_hex(32),
            "PERUDO_BASE_URL": "http://perudo.localhost",
            "PERUDO_RATE_LIMITS": "off",
            **settings,
        }
        self.nodes = [Node(role, number + 1, folder, self.settings) for role in ROLES for number in range(copies)]

    def of(self, role: str) -> list[Node]:
        return [node for node in self.nodes if node.role == role]

    def start_services(self) -> None:
        start(self.broker, self.postgres)
        self.postgres.create_database()
        if self.pooler:
            start(self.pooler)

    def stop(self) -> None:
        for group in (self.nodes, [self.pooler] if self.pooler else [], [self.postgres, self.broker]):
            send(signal.SIGCONT, processes(*group))
            for child in group:
                child.ask_to_stop()
            for child in group:
                child.finish()
        if self.disk:
            self.disk.unmount()

    def connect(self) -> psycopg.Connection[Json]:
        return psycopg.connect(self._database_url(5432), autocommit=True, row_factory=dict_row, connect_timeout=30)

    def rows(self, query: str, *values: Any) -> list[Json]:
        with self.connect() as connection:
            return connection.execute(query, values).fetchall()

    def _database_url(self, port: int) -> str:
        return f"postgres://{NAME}@/{NAME}?host={self.folder.postgres_socket_dir}&port={port}"


def start(*children: Child) -> None:
    for child in children:
        child.start()
    for child in children:
        child.wait_until_ready(WAIT_SECONDS)


def processes(*children: Child) -> list[psutil.Process]:
    """Each child's process, followed by all that it has started."""
    found = []
    for child in children:
        with suppress(psutil.NoSuchProcess):
            if child.process:
                top = psutil.Process(child.process.pid)
                found += [top, *top.children(recursive=True)]
    return found


def send(how: signal.Signals, targets: Iterable[psutil.Process]) -> None:
    for target in targets:
        with suppress(psutil.NoSuchProcess):
            target.send_signal(how)


def freeze(*children: Child) -> list[psutil.Process]:
    """Suspend the children and their subprocesses. The second pass catches any that started during the first."""
    for _ in range(2):
        send(signal.SIGSTOP, targets := processes(*children))
    return targets


def kill(*children: Child) -> None:
    """Suspend all the processes and then kill them, so that none reacts to another's exit, as in a power cut."""
    send(signal.SIGKILL, targets := freeze(*children))
    for target in targets:
        kill_and_wait(target, signal.SIGKILL)
    for child in children:
        child.finish()


def wait_for(what: str, probe: Callable[[], T | None]) -> T:
    deadline = time.monotonic() + WAIT_SECONDS
    while not (found := probe()):
        if time.monotonic() > deadline:
            raise LocalError(f"After {WAIT_SECONDS} s, the drill still waits for {what}.")
        time.sleep(0.1)
    return found


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])
