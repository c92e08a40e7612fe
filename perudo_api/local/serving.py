"""What `perudo up` and the single roles share: running children until a signal comes."""

import signal
import time
from collections.abc import Callable

from perudo_api.local.child import STOP_SIGNALS, Child
from perudo_api.local.supervisor import Supervisor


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
