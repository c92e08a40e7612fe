"""The Celery application, for `celery --app perudo_api.celery`."""

import gc
import logging.config
import os
import sys
from typing import Any

from celery import Celery, signals
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "perudo_api.settings")

TASK_MODULES = {"celery": ["games.tasks", "accounts.tasks"], "outbox": ["perudo_api.outbox.tasks"]}  # By queue.

_import_path = sys.path.copy()
app = Celery("perudo", include=[module for modules in TASK_MODULES.values() for module in modules])
sys.path[:] = _import_path  # Celery puts the working folder first, and that may hold another `games` or `accounts`.
app.config_from_object("django.conf:settings", namespace="CELERY")


@signals.setup_logging.connect
def _log_as_django_does(**_: Any) -> None:
    logging.config.dictConfig(settings.LOGGING)


@signals.worker_before_create_process.connect
def _freeze_gc_before_fork(**_: Any) -> None:
    """Keep memory shared copy-on-write between forked workers: a garbage collection writes to each object it visits."""
    gc.freeze()


@signals.worker_init.connect
def _put_no_task_back(**_: Any) -> None:
    """When the broker dies, kombu would try to return the tasks in hand, log that it cannot, and dump them in /tmp.

    The work is stored in rows, so no task needs returning.
    """
    from kombu.transport import virtual  # noqa: PLC0415 (only a worker needs it)

    virtual.Channel.do_restore = False
