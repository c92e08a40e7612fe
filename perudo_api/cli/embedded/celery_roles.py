"""Starts a Celery worker or beat.

The `celery` command imports an interactive shell, which would cost each process 12 MB.
"""

import os
import warnings
from typing import Any

from celery import Celery

from perudo_api.celery import TASK_MODULES, app


def worker(processes: str) -> int:
    return _run_worker("celery", "games", concurrency=int(processes))


def outbox_worker() -> int:
    """Delivery is I/O-bound, so it uses threads: four each for mail, push and webhooks, and one spare."""
    return _run_worker("outbox", "outbox", pool="threads", concurrency=13)


def beat() -> int:
    """Beat sends tasks by name, so it gets a separate Celery app that imports neither tasks nor Django's models."""
    beat_app = Celery("perudo", fixups=[])
    beat_app.config_from_object("django.conf:settings", namespace="CELERY")
    beat_app.Beat(quiet=True).run()
    return 0


def _run_worker(queue: str, name: str, **pool: Any) -> int:
    # Celery's eight-line warning about root would bury the site's URL. `perudo up` warns in one line.
    warnings.filterwarnings("ignore", "You're running the worker")
    os.environ["CELERY_SKIP_CHECKS"] = "true"  # Django's system checks would import every view.
    app.conf.include = TASK_MODULES[queue]
    no_clustering: dict[str, Any] = {"without_mingle": True, "without_gossip": True, "without_heartbeat": True}
    running = app.Worker(hostname=f"{name}@perudo", queues=[queue], quiet=True, **no_clustering, **pool)
    running.start()
    return running.exitcode or 0
