"""Runs child processes until a stop signal: restarts those that exit, and stops them in order."""

import signal
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

from perudo_api.cli.embedded.child import STOP_SIGNALS, Child
from perudo_api.common.data_folder import LocalError

_MAX_BACKOFF_SECONDS = 10.0
_STABLE_AFTER_SECONDS = 30.0


@dataclass
class _Supervised:
    child: Child
    wait: float = 0.0
    restart_at: float | None = None


class Supervisor:
    """Groups stop in the reverse order of starting; the children of one group stop together."""

    def __init__(self) -> None:
        self._groups: list[list[_Supervised]] = []

    def start(self, *children: Child) -> None:
        self._groups.append([_Supervised(child) for child in children])
        for child in children:
            child.start()

    def restart_exited(self) -> None:
        """Restart children that have exited, with exponential backoff for one that keeps exiting soon after a start."""
        for entry in (entry for group in self._groups for entry in group):
            child, now = entry.child, time.monotonic()
            if (status := child.status()) is not None:
                child.finish()
                self._plan_restart(entry, f"The {child.name} ended with status {status}.")
            elif entry.restart_at is not None and now >= entry.restart_at:
                entry.restart_at = None
                try:
                    child.start()
                except (LocalError, OSError) as error:
                    child.started_at = now
                    self._plan_restart(entry, str(error))

    def stop(self) -> None:
        while self._groups:
            group = self._groups.pop()
            for entry in group:
                entry.child.ask_to_stop()
            for entry in group:
                entry.child.finish()

    def _plan_restart(self, entry: _Supervised, cause: str) -> None:
        stable = time.monotonic() - entry.child.started_at > _STABLE_AFTER_SECONDS
        entry.wait = 0.25 if stable or not entry.wait else min(2 * entry.wait, _MAX_BACKOFF_SECONDS)
        entry.restart_at = time.monotonic() + entry.wait
        print(f"perudo: {cause} Starting it again in {entry.wait:g} s.", file=sys.stderr, flush=True)


class _Stop(BaseException):
    """Raised by the signal handler, so that even a download or a first start is interrupted at once."""


def until_stopped(serve: Callable[[Supervisor], int]) -> int:
    """Run `serve`, and stop its children in order however it ends."""
    supervisor = Supervisor()
    try:
        for number in STOP_SIGNALS:
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup ignores it.
                signal.signal(number, _stop)
        return serve(supervisor)
    except _Stop:
        return 0
    finally:
        _ignore_signals()
        supervisor.stop()


def run_to_completion(child: Child) -> bool:
    """Run a child until it exits, and return whether it succeeded."""
    try:
        child.start()
        while (status := child.status()) is None:
            time.sleep(0.02)
    finally:
        child.stop()
    return status == 0


def _stop(number: int, frame: object) -> None:
    _ignore_signals()
    raise _Stop


def _ignore_signals() -> None:
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
