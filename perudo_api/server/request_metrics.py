"""Counting requests. A web server's processes share a port, so each keeps its counts in a file for the others."""

import os
import shutil
import socket
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured


def _make_folder() -> Path:
    """One for each web server, named after the parent of its processes. Those of servers that have ended go."""
    home: Path = settings.DATA_DIR / "metrics" / socket.gethostname()
    ours = home / str(os.getppid())
    try:
        ours.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"Metrics need {ours}: {error.strerror}. Set PERUDO_DATA_DIR.") from None
    for other in home.iterdir():
        if other != ours and not Path("/proc", other.name).exists():
            shutil.rmtree(other, ignore_errors=True)
    return ours


os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(_make_folder())

from prometheus_client import Histogram  # noqa: E402 (it reads that variable as it loads)

_requests = Histogram(
    "perudo_request_seconds",
    "The time taken to answer a request, or to open a stream.",
    ["method", "route", "status"],
    buckets=(0.005, 0.025, 0.1, 0.25, 1, 5),
    registry=None,
)


def count(method: str, route: str, status: int, seconds: float) -> None:
    _series(method, route, status).observe(seconds)


@cache
def _series(method: str, route: str, status: int) -> Any:
    return _requests.labels(method, route, status)
