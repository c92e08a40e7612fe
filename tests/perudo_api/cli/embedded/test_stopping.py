"""A signal to stop may come at any instruction."""

import signal
import sys
import threading

import pytest

from perudo_api.cli.embedded.child import STOP_SIGNALS, Child, until_stopped
from perudo_api.common.data_folder import DataFolder


class SignallingLock:
    """Popen's own lock, with a signal just after it is first taken."""

    def __init__(self):
        self.lock, self.signals = threading.Lock(), [signal.SIGTERM]
        self.release = self.lock.release

    def acquire(self, blocking):
        taken = self.lock.acquire(blocking)
        if self.signals:
            signal.raise_signal(self.signals.pop())
        return taken

    def __enter__(self):
        assert self.lock.acquire(timeout=1), "The stop would have hung for ever."

    def __exit__(self, *error):
        self.release()


@pytest.fixture
def handlers_restored():
    before = {number: signal.getsignal(number) for number in STOP_SIGNALS}
    yield
    for number, handler in before.items():
        signal.signal(number, handler)


def test_a_signal_while_polling_a_child_still_stops_it(tmp_path, handlers_restored):
    child = Child("sleeper", DataFolder(tmp_path), [sys.executable, "-c", "import time; time.sleep(30)"])
    child.stop_timeout = 2

    def serve(supervisor):
        supervisor.start(child)
        child.process._waitpid_lock = SignallingLock()
        supervisor.restart_exited()
        return 1

    assert until_stopped(serve) == 0
    assert child.process is None
