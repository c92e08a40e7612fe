"""Celery's door. These tasks have a queue of their own, so that a slow mail server never holds up a game."""

import threading

from perudo_api.celery import app
from perudo_api.common.database.transactions import skip_if_database_is_down
from perudo_api.outbox import delivery
from perudo_api.outbox.enqueue import LANES

SENDERS_IN_A_LANE = 4

_free = {lane: threading.Semaphore(SENDERS_IN_A_LANE) for lane in LANES}


@app.task(name="outbox.deliver")
def deliver(lane: str) -> None:
    if _free[lane].acquire(blocking=False):  # If not, those at work will come to it.
        try:
            with skip_if_database_is_down():
                delivery.deliver(lane)
        finally:
            _free[lane].release()
