"""One process that we start, watch and stop."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from perudo_api.common.data_folder import DataFolder, LocalError

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

_MARK = "PERUDO_STARTED_FOR"
_DEFAULTS = {"MALLOC_ARENA_MAX": "2"}  # Or glibc gives each thread a heap of its own.
_PR_SET_PDEATHSIG = 1
_PATIENCE_TO_STOP = 15


class Child:
    """Runs in a process group of its own, so that Ctrl-C reaches us alone and we can stop things in order."""

    stop_signal = signal.SIGTERM
    patience = _PATIENCE_TO_STOP  # Seconds from that signal to a kill.
    log: Path | None = None  # Without one, its output is ours.

    def __init__(self, name: str, folder: DataFolder, command: list[str]) -> None:
        self.name = name
        self.folder = folder
        self.command = command
        self.process: subprocess.Popen[bytes] | None = None
        self.started_at = 0.0

    def start(self) -> None:
        self._spawn(self.command)

    def ready(self) -> bool:
        return True

    def status(self) -> int | None:
        """Return how it ended, or None if it has not."""
        # A signal's exception inside `poll` could leave Popen's lock taken, and `finish` would wait for ever.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
        try:
            return self.process.poll() if self.process else None
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)

    def wait_until_ready(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while not self.ready():
            if (status := self.status()) is not None:
                raise LocalError(f"The {self.name} did not start (status {status}). {self._last_words()}")
            if time.monotonic() > deadline:
                raise LocalError(f"The {self.name} was not ready after {seconds:.0f} s. {self._last_words()}")
            time.sleep(0.05)

    def ask_to_stop(self) -> None:
        if self.process:
            self.process.send_signal(self.stop_signal)

    def finish(self) -> None:
        """Wait for it to end, then kill whatever is left of its group."""
        if not self.process:
            return
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(self.patience)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.process = None

    def stop(self) -> None:
        self.ask_to_stop()
        self.finish()

    def _spawn(self, command: list[str], **options: Any) -> None:
        output = _open_log(self.log) if self.log else None
        try:
            self.process = subprocess.Popen(
                command,
                env={**_DEFAULTS, **os.environ, **options.pop("env", {}), _MARK: str(self.folder.path)},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                preexec_fn=_dies_with_us(self.stop_signal),
                **options,
            )
        except OSError as error:
            raise LocalError(f"Cannot start the {self.name} ({command[0]}): {error.strerror}.") from None
        finally:
            if output is not None:
                os.close(output)
        self.started_at = time.monotonic()

    def _last_words(self) -> str:
        if not self.log:
            return "Its messages are above."
        lines = self.log.read_text(errors="replace").splitlines()[-20:]
        grave = [line for line in lines if "FATAL" in line or "PANIC" in line] or lines or [""]
        return f"The end of {self.log}: {grave[-1]}"


def end_leftovers(folder: DataFolder) -> None:
    """Kill what an earlier run on this folder left when it was killed. Call it only with the folder's lock."""
    ours = {os.getpid(), *(parent.pid for parent in psutil.Process().parents())}
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            marked = process.pid not in ours and process.environ().get(_MARK) == str(folder.path)
            if marked and process.name() != "postgres":  # That is asked to shut down instead.
                kill_and_wait(process, signal.SIGKILL)


def kill_and_wait(process: psutil.Process, how: signal.Signals) -> None:
    """End a process that is not our child. It may stay a zombie, where nothing reaps orphans."""
    deadline = time.monotonic() + _PATIENCE_TO_STOP
    with suppress(psutil.NoSuchProcess):
        process.send_signal(how)
        while process.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
            time.sleep(0.02)


def _open_log(path: Path) -> int:
    with suppress(FileNotFoundError):
        if path.stat().st_size > 5 * 2**20:
            path.replace(path.with_suffix(".old"))
    return os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)


def _dies_with_us(how: signal.Signals) -> Callable[[], object] | None:
    """On Linux, have the kernel stop a child if we are killed."""
    if sys.platform != "linux":
        return None
    prctl = ctypes.CDLL(None).prctl
    return lambda: prctl(_PR_SET_PDEATHSIG, int(how))
