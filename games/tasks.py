"""Celery's doors."""

from uuid import UUID

from games.inbound.receive import retry_failed
from games.services import sweep as service
from perudo_api.celery import app
from perudo_api.common.outage import unless_the_database_is_down


@app.task(name="games.sweep")
def sweep() -> None:
    with unless_the_database_is_down():
        service.sweep()


@app.task(name="games.tend")
def tend(game_id: str) -> None:
    with unless_the_database_is_down():
        service.tend(UUID(game_id))


@app.task(name="games.read_mail")
def read_mail() -> None:
    with unless_the_database_is_down():
        retry_failed()
