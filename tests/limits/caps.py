"""CPU and memory caps that end a runaway test. They are far above what a test needs, and do not test speed."""

import resource
import signal
import tracemalloc
from contextlib import contextmanager

import psutil


class CpuCapExceeded(BaseException):
    """A BaseException, so that no `except Exception` in the code under test catches it."""


@contextmanager
def memory_under(most):
    tracemalloc.start()
    try:
        yield
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < most


@contextmanager
def capped(cpu_seconds=20, megabytes=400):
    def stop(*_):
        raise CpuCapExceeded(f"It took over {cpu_seconds} s of CPU time.")

    before = resource.getrlimit(resource.RLIMIT_DATA)
    handler = signal.signal(signal.SIGPROF, stop)
    resource.setrlimit(resource.RLIMIT_DATA, (psutil.Process().memory_info().data + megabytes * 2**20, before[1]))
    timer = signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, *timer)
        signal.signal(signal.SIGPROF, handler)
        resource.setrlimit(resource.RLIMIT_DATA, before)
