"""Keeping children alive, and stopping them in order.

MERGED: What `perudo up` and the single roles share: running children until a signal comes.
"""

import signal
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

from perudo_api.cli.embedded.child import STOP_SIGNALS, Child
from perudo_api.common.data_folder import LocalError

_LONGEST_WAIT = 10.0
_STEADY_AFTER = 30.0


@dataclass
class _Watched:
    child: Child
    wait: float = 0.0
    restart_at: float | None = None


class Supervisor:
    """Groups stop in the reverse order of starting; the children of one group stop together."""

    def __init__(self) -> None:
        self._groups: list[list[_Watched]] = []

    def start(self, *children: Child) -> None:
        self._groups.append([_Watched(child) for child in children])
        for child in children:
            child.start()

    def revive(self) -> None:
        """Restart what has died, waiting longer each time that it dies young."""
        for watched in (watched for group in self._groups for watched in group):
            child, now = watched.child, time.monotonic()
            if (status := child.status()) is not None:
                child.finish()
                self._plan_restart(watched, f"The {child.name} ended with status {status}.")
            elif watched.restart_at is not None and now >= watched.restart_at:
                watched.restart_at = None
                try:
                    child.start()
                except (LocalError, OSError) as error:
                    child.started_at = now
                    self._plan_restart(watched, str(error))

    def stop(self) -> None:
        while self._groups:
            group = self._groups.pop()
            for watched in group:
                watched.child.ask_to_stop()
            for watched in group:
                watched.child.finish()

    def _plan_restart(self, watched: _Watched, cause: str) -> None:
        steady = time.monotonic() - watched.child.started_at > _STEADY_AFTER
        watched.wait = 0.25 if steady or not watched.wait else min(2 * watched.wait, _LONGEST_WAIT)
        watched.restart_at = time.monotonic() + watched.wait
        print(f"perudo: {cause} Starting it again in {watched.wait:g} s.", file=sys.stderr, flush=True)


class _Stop(BaseException):
    """Raised wherever we are when a signal comes, so that even a download or a first start ends at once."""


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


def succeeds(child: Child) -> bool:
    """Run a child to its end."""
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
