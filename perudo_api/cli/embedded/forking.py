"""Children that are forked from the supervisor, so that the code is loaded once and its memory is shared.

The supervisor only imports. It starts no thread and keeps no connection, so a child inherits neither.
"""

import gc
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from importlib import import_module
from multiprocessing.context import ForkProcess

import django
import psutil
from django.utils.module_loading import import_string
from setproctitle import setproctitle

from perudo_api.cli.embedded.child import STOP_SIGNALS, Child, signal_on_parent_death, stop_signals_blocked
from perudo_api.common.data_folder import DataFolder, LocalError


class ForkedChild(Child):
    """`command` is the dotted name of a function that returns an exit status, and its arguments."""

    def __init__(self, name: str, folder: DataFolder, command: list[str], modules: Sequence[str] = ()) -> None:
        super().__init__(name, folder, command)
        self.modules = modules  # For `preload`. The child imports by itself whatever else it needs.

    def start(self) -> None:
        with stop_signals_blocked():  # Until the child has dropped our handlers, and we have its PID.
            fork = _Fork(target=self._run, args=[os.getpid()])
            try:
                fork.start()
            except OSError as error:
                raise LocalError(f"Cannot start the {self.name}: {error.strerror}.") from None
            self.process = fork
        self.started_at = time.monotonic()

    def _run(self, supervisor: int) -> None:
        os.setsid()
        if ask_for_the_signal := signal_on_parent_death(self.stop_signal):
            ask_for_the_signal()
        if os.getppid() != supervisor:  # It died before we asked.
            return
        setproctitle(f"perudo {self.name}")
        del sys.argv[1:]  # Celery would show the supervisor's arguments in `ps`.
        multiprocessing.set_start_method("fork", force=True)  # From Python 3.14, granian would load the code again.
        _drop_files(self.folder)
        drop_signal_handlers()
        function, *arguments = self.command
        sys.exit(import_string(function)(*arguments))


def preload(children: Iterable[ForkedChild]) -> None:
    """Import what the children need, before the first of them starts."""
    gc.disable()  # A collection would leave gaps in the shared pages, which each child would then fill and so copy.
    with stop_signals_blocked():  # The import system can swallow an exception that a signal handler raises.
        django.setup(set_prefix=False)
        for child in children:
            for module in child.modules:
                import_module(module)
    gc.freeze()  # A collection writes to each object that it visits.
    gc.enable()


def _drop_files(folder: DataFolder) -> None:
    """Give up the terminal's input, and the folder's lock, which must be free as soon as the supervisor is killed."""
    with open(os.devnull) as nothing:  # noqa: PTH123 (it is a device)
        os.dup2(nothing.fileno(), 0)
    for file in psutil.Process().open_files():
        if file.path == os.path.realpath(folder.path / "lock"):
            os.close(file.fd)


def drop_signal_handlers() -> None:
    for number in STOP_SIGNALS:
        if callable(signal.getsignal(number)):
            signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)


class _Fork(ForkProcess):
    """A forked process, with the methods of `Popen` that `Child` uses."""

    @property
    def returncode(self) -> int | None:
        return self.exitcode

    def poll(self) -> int | None:
        return self.exitcode

    def send_signal(self, how: int) -> None:
        if self.pid and self.exitcode is None:
            os.kill(self.pid, how)

    def wait(self, timeout: float | None = None) -> int:
        """`join` will not do: with a timeout, it also waits for any orphans that the process has left."""
        began = time.monotonic()
        while (status := self.exitcode) is None:
            if timeout is not None and time.monotonic() - began > timeout:
                raise subprocess.TimeoutExpired(self.name, timeout)
            time.sleep(0.01)
        return status
