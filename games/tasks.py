"""Celery's doors. A task gives up when the database is down: its work is a row, and a later sweep finds it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db import InterfaceError, OperationalError, connection

from games.services import sweep as service
from perudo_api.celery import app

logger = logging.getLogger(__name__)


@app.task(name="games.sweep")
def sweep() -> None:
    with _unless_the_database_is_down():
        service.sweep()


@app.task(name="games.tend")
def tend(game_id: str) -> None:
    with _unless_the_database_is_down():
        service.tend(UUID(game_id))


@contextmanager
def _unless_the_database_is_down() -> Iterator[None]:
    try:
        yield
    except (OperationalError, InterfaceError) as error:
        logger.warning("The database failed: %s", " ".join(str(error).split()))
        connection.close()
