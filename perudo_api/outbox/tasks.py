"""The outbox's Celery task. It has its own queue, so that a slow mail server never delays a game."""

import threading

from perudo_api.celery import app
from perudo_api.common.database.transactions import skip_if_database_is_down
from perudo_api.outbox import delivery
from perudo_api.outbox.enqueue import LANES

THREADS_PER_LANE = 4

_slots = {lane: threading.Semaphore(THREADS_PER_LANE) for lane in LANES}


@app.task(name="outbox.deliver")
def deliver(lane: str) -> None:
    if _slots[lane].acquire(blocking=False):  # Otherwise the threads already running will send it.
        try:
            with skip_if_database_is_down():
                delivery.deliver(lane)
        finally:
            _slots[lane].release()
