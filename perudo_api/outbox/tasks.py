"""The outbox's Celery task. It has its own queue, so that a slow mail server never delays a game."""

from perudo_api.celery import app
from perudo_api.common.database.transactions import skip_if_database_is_down
from perudo_api.outbox import delivery


@app.task(name="outbox.deliver")
def deliver(lane: str) -> None:
    with skip_if_database_is_down():
        delivery.deliver(lane)
