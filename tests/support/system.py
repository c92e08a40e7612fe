"""The real system, started by `perudo up` as an operator would."""

import fcntl
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

import httpx
import psutil

from tests.support.client import sign_up

# scripts/check-wheel sets the variable, to test an installed wheel.
PERUDO = (
    [os.environ["INSTALLED_PERUDO"]]
    if "INSTALLED_PERUDO" in os.environ
    else [sys.executable, "-P", "-m", "perudo_api.cli.main"]
)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(probe, seconds=40):
    """Poll until `probe` returns a true value. The timeout is generous, and is not a test of speed."""
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < deadline, "Timed out."
        time.sleep(0.1)
    return found


def operators_environment(**settings):
    ours = ("DJANGO_SETTINGS_MODULE", "PERUDO_DATA_DIR", "PERUDO_SECRET_KEY")
    return {name: value for name, value in os.environ.items() if name not in ours} | settings


def perudo(*arguments, stdin=None, **settings):
    command = [*PERUDO, *map(str, arguments)]
    environment = operators_environment(**settings)
    return subprocess.run(command, env=environment, input=stdin, capture_output=True, text=True, timeout=120)


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def copy_migrated_database(template, folder):
    """Give a data folder a copy of the database in the folder `template`, which the first caller makes."""
    with template.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (ready := template.with_suffix(".ready")).exists():
            done = perudo("manage", "--data-dir", template, "migrate")
            assert done.returncode == 0, done.stderr
            ready.touch()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    subprocess.run(["cp", "-a", template / "postgres", folder], check=True)


class System:
    template = None  # A data folder whose database a new folder copies, which saves creating and migrating one.

    def __init__(self, folder, cwd=None, **settings):
        self.cwd = cwd
        self.folder, self.settings = folder, {"PERUDO_RATE_LIMITS": "off"} | settings
        self.port, self.smtp_port = free_port(), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder.with_name(f"{folder.name}.log")
        self.process = None
        self._players = 0

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.stop()
            raise

    def __exit__(self, *error):
        self.stop()
        print(self.output())

    def output(self):
        return self.log.read_text()

    def start(self):
        if self.template and not self.folder.exists():
            copy_migrated_database(self.template, self.folder)
        listener = ["--smtp-port", self.smtp_port] if self.smtp_port else []
        command = [*PERUDO, "up", "--port", self.port, *listener, "--data-dir", self.folder]
        with self.log.open("w") as log:
            environment = operators_environment(**self.settings)
            self.process = subprocess.Popen(map(str, command), cwd=self.cwd, env=environment, stdout=log, stderr=log)
        eventually(lambda: self.url in self.output() or self.process.poll() is not None, seconds=300)
        assert self.process.poll() is None, self.output()
        return self

    def stop(self, how=signal.SIGTERM):
        if not self.process:
            return None
        self.process.send_signal(how)
        return self.process.wait(90)

    def is_ready(self):
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/readyz", trust_env=False).status_code == 200
        return False

    def processes(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def child(self, word):
        """Find a child by what `ps` shows. For an instant after its fork, that is still the parent's command."""
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.NoSuchProcess):
                if child.name().endswith(word) or any(word in title for title in child.cmdline()[:1]):
                    return child
        return None

    def cut_the_power(self):
        """Suspend every process and then kill them all, so that none can react to another's exit."""
        targets = [psutil.Process(self.process.pid), *self.processes()]
        for how in (signal.SIGSTOP, signal.SIGKILL):
            for target in targets:
                with suppress(psutil.NoSuchProcess):
                    target.send_signal(how)
        self.process.wait()
        eventually(lambda: not any(map(alive, targets)))

    def player(self, **fields):
        self._players += 1
        return sign_up(self.url, f"player{self._players}", **fields)
