"""Celery's doors."""

import logging
from uuid import UUID

from games.inbound.receive import retry_failed
from games.moderation.sanctions import end_suspensions
from games.services import departures, matchmaking, retention, standings
from games.services import sweep as service
from perudo_api.celery import app
from perudo_api.common.outage import unless_the_database_is_down

logger = logging.getLogger(__name__)


@app.task(name="games.sweep")
def sweep() -> None:
    with unless_the_database_is_down():
        service.sweep()


@app.task(name="games.tend")
def tend(game_id: str) -> None:
    with unless_the_database_is_down():
        service.tend(UUID(game_id))


@app.task(name="games.tally")
def tally() -> None:
    with unless_the_database_is_down():
        standings.tally_due()


@app.task(name="games.forget_old")
def forget_old() -> None:
    with unless_the_database_is_down():
        retention.forget_old()


@app.task(name="games.chores")
def chores() -> None:
    """One that fails does not hold up the others."""
    for chore in (
        retry_failed,
        standings.tally_due,
        matchmaking.make_matches,
        departures.finish_departures,
        end_suspensions,
    ):
        try:
            with unless_the_database_is_down():
                chore()
        except Exception:
            logger.exception("%s failed", chore.__name__)
