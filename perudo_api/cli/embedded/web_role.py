"""Starts the web server.

The `granian` command puts the working folder first on the import path, and that may hold another `games` or `accounts`.
"""

import os
import signal
from contextlib import suppress
from functools import partial

from django.utils.module_loading import import_string
from granian import Granian
from granian.constants import Interfaces, Loops
from granian.http import HTTP1Settings, HTTP2Settings
from granian.log import LogLevels

from perudo_api.cli.embedded.child import STOP_SIGNALS
from perudo_api.cli.embedded.forking import drop_signal_handlers
from perudo_api.server.sockets import max_connections


def serve(host: str, port: str, workers: str) -> int:
    _disable_wakeup_preemption()
    _let_a_new_worker_be_stopped()
    application = "perudo_api.asgi.application"
    server = Granian(
        application,
        address=host,
        port=int(port),
        interface=Interfaces.ASGI,
        loop=Loops.uvloop,
        workers=int(workers),
        workers_kill_timeout=10,
        websockets=False,
        backpressure=max_connections(),
        backlog=4096,
        http1_settings=HTTP1Settings(),
        http2_settings=HTTP2Settings(),
        log_level=LogLevels.warning,
        process_name="granian",
    )
    server.serve(target_loader=partial(import_string, application), wrap_loader=False)
    return 0


def _disable_wakeup_preemption() -> None:
    """A thread that wakes must wait for the GIL anyway, so it should not take the core from the one that holds it.

    SCHED_BATCH changes only that, and not the share of CPU time. Threads and processes started later inherit it.
    """
    with suppress(AttributeError, OSError):  # Only Linux has it, and a sandbox may forbid the call.
        if os.sched_getscheduler(0) == os.SCHED_OTHER:  # Any other policy is the operator's choice.
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def _let_a_new_worker_be_stopped() -> None:
    """Until it sets its own handlers, a forked worker would lose a stop signal to those that it has inherited."""
    os.register_at_fork(
        before=partial(signal.pthread_sigmask, signal.SIG_BLOCK, STOP_SIGNALS),
        after_in_parent=partial(signal.pthread_sigmask, signal.SIG_UNBLOCK, STOP_SIGNALS),
        after_in_child=drop_signal_handlers,
    )
