"""What Prometheus is told: this web server's requests, and the state of the whole site."""

from collections.abc import Iterator, Mapping

from django.db import DatabaseError, InterfaceError

import perudo_api.server.request_metrics  # noqa: F401 (it must load before the library does)

# isort: split
from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from games.models import Game, InboundMail, PendingResult, Recheck
from perudo_api.server import health


def exposition() -> bytes:
    registry = CollectorRegistry()
    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    registry.register(_Site())
    return generate_latest(registry)


class _Site(Collector):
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
    yield _by("role", "perudo_heartbeat_age_seconds", "Since any process of a role beat.", health.heartbeat_ages())
    outbox = health.outbox()
    counts, ages = ({channel: figures[which] for channel, figures in outbox.items()} for which in (0, 1))
    yield _by("channel", "perudo_outbox_pending", "Notifications that have yet to be sent.", counts)
    yield _by("channel", "perudo_outbox_age_seconds", "For how long the oldest could have been sent.", ages)
    backlog = {
        "clocks": Recheck.objects.count(),
        "results": PendingResult.objects.count(),
        "replies": InboundMail.objects.filter(due_at__isnull=False).count(),
    }
    yield _by("kind", "perudo_backlog", "Clocks to work out again, results to count and replies to retry.", backlog)


def _by(label: str, name: str, meaning: str, values: Mapping[str, float]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(name, meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
