"""Prometheus metrics: this web server's requests, and the state of the whole site. Imported only if metrics are on.

A web server's processes share a port, so each writes its request counts to a file that the others can read.
"""

import os
import shutil
import socket
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError, InterfaceError

from games.models import Game, InboundMail, PendingResult, Recheck
from perudo_api.server import health


def _make_folder() -> Path:
    """Create this server's folder, named after its parent process's PID, and delete those of stopped servers."""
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

from prometheus_client import CollectorRegistry, Histogram, generate_latest  # noqa: E402 (reads the variable on import)
from prometheus_client.core import GaugeMetricFamily  # noqa: E402
from prometheus_client.multiprocess import MultiProcessCollector  # noqa: E402
from prometheus_client.registry import Collector  # noqa: E402

_requests = Histogram(
    "perudo_request_seconds",
    "The time taken to answer a request, or to open a stream.",
    ["method", "route", "status"],
    buckets=(0.005, 0.025, 0.1, 0.25, 1, 5),
    registry=None,
)


def record_request(method: str, route: str, status: int, seconds: float) -> None:
    _series(method, route, status).observe(seconds)


@cache
def _series(method: str, route: str, status: int) -> Any:
    return _requests.labels(method, route, status)


def exposition() -> bytes:
    registry = CollectorRegistry()
    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    registry.register(_SiteCollector())
    return generate_latest(registry)


class _SiteCollector(Collector):
    def collect(self) -> list[GaugeMetricFamily]:
        try:
            gauges = list(_from_the_database())
        except (DatabaseError, InterfaceError):
            gauges = []
        return [GaugeMetricFamily("perudo_database_up", "Whether the database answers.", int(bool(gauges))), *gauges]


def _from_the_database() -> Iterator[GaugeMetricFamily]:
    yield GaugeMetricFamily("perudo_sweep_lag_seconds", "How late the most overdue game is.", health.sweep_lag())
    open_games = Game.objects.filter(due_at__isnull=False).count()
    yield GaugeMetricFamily("perudo_open_games", "Games that are waiting, active or paused.", open_games)
    yield _gauge("role", "perudo_heartbeat_age_seconds", "Since any process of a role beat.", health.heartbeat_ages())
    outbox = health.outbox()
    counts, ages = ({channel: figures[which] for channel, figures in outbox.items()} for which in (0, 1))
    yield _gauge("channel", "perudo_outbox_pending", "Notifications that have yet to be sent.", counts)
    yield _gauge("channel", "perudo_outbox_age_seconds", "For how long the oldest could have been sent.", ages)
    backlog = {
        "clocks": Recheck.objects.count(),
        "results": PendingResult.objects.count(),
        "replies": InboundMail.objects.filter(due_at__isnull=False).count(),
    }
    yield _gauge("kind", "perudo_backlog", "Clocks to work out again, results to count and replies to retry.", backlog)


def _gauge(label: str, name: str, meaning: str, values: Mapping[str, float]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(name, meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
