"""Starting one of Celery's processes with no more loaded than it needs.

Celery's own command loads an interactive shell, which would cost each of them 12 MB.
"""

import os
import sys
from typing import Any

from celery import Celery

from perudo_api.celery import TASK_MODULES, app


def worker(processes: str) -> int:
    return _work("celery", concurrency=int(processes))


def outbox_worker() -> int:
    """It mostly waits on other servers, so it has threads: four for each of the outbox's lanes, and one to spare."""
    return _work("outbox", pool="threads", concurrency=13)


def beat() -> int:
    """It sends tasks by name, so it has an application of its own, which loads neither them nor Django's models."""
    clock = Celery("perudo", fixups=[])
    clock.config_from_object("django.conf:settings", namespace="CELERY")
    clock.Beat(quiet=True).run()
    return 0


def _work(queue: str, **pool: Any) -> int:
    os.environ["CELERY_SKIP_CHECKS"] = "true"  # They would load every view.
    app.conf.include = TASK_MODULES[queue]
    alone: dict[str, Any] = {"without_mingle": True, "without_gossip": True, "without_heartbeat": True}
    running = app.Worker(queues=[queue], quiet=True, **alone, **pool)
    running.start()
    return running.exitcode or 0


if __name__ == "__main__":
    roles: dict[str, Any] = {"worker": worker, "outbox_worker": outbox_worker, "beat": beat}
    sys.exit(roles[sys.argv[1]](*sys.argv[2:]))
