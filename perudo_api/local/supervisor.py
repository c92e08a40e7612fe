"""Keeping children alive, and stopping them in order."""

import sys
import time
from dataclasses import dataclass

from perudo_api.local.child import Child
from perudo_api.local.errors import LocalError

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
