"""The outbox's Celery tasks. They have their own queue, so that a slow mail server never delays a game."""

from functools import cache

from perudo_api.celery import app
from perudo_api.common.database.transactions import skip_if_database_is_down
from perudo_api.outbox import daily_limit, delivery, lanes, smtp_pool
from perudo_api.outbox.enqueue import LANES

_apply_limit_once = cache(daily_limit.apply_setting)  # In each process, as soon as the database answers.


@app.task(name="outbox.deliver")
def deliver(lane: str) -> None:
    with skip_if_database_is_down():
        _apply_limit_once()
        delivery.deliver(lane)


@app.task(name="outbox.poll")
def poll() -> None:
    """Starts a delivery in each lane that is not idle. One task for all lanes keeps an idle server cheap."""
    with skip_if_database_is_down():
        _apply_limit_once()
        for lane in LANES:
            if not lanes.is_idle(lane):
                app.send_task(deliver.name, [lane], expires=4)
    smtp_pool.close_unused()
