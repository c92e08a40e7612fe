"""Celery tasks. A task keeps its released name, since a broker may still hold messages that use it."""

import logging
import time
from uuid import UUID

from games import retention
from games.clocks import sweep as sweeping
from games.clubs.games import cancel_games_of_closed_clubs
from games.clubs.members import replace_deleted_owners
from games.lobby.matchmaking import make_matches
from games.mail.inbound.receive import retry_failed
from games.moderation import activity
from games.moderation.sanctions import end_suspensions
from games.play import results
from games.players.deletion import finish_pending_deletions
from games.players.program_matches import seat_online_programs
from games.site.notices import send_notices
from games.tournaments import advancing
from perudo_api.celery import app
from perudo_api.common.database.transactions import skip_if_database_is_down
from perudo_api.common.tasks import send_task

logger = logging.getLogger(__name__)

GAME_SECONDS = 15  # Work on one game that takes longer gets an exception, so that the game is postponed.
BETWEEN_SWEEPS_SECONDS = 0.5


@app.task(name="games.sweep", soft_time_limit=GAME_SECONDS)
def sweep() -> None:
    """A task costs more than an empty sweep does, so an idle server has only beat's."""
    next_at = time.monotonic() + BETWEEN_SWEEPS_SECONDS
    with skip_if_database_is_down():
        if sweeping.sweep():
            send_task(sweep_between.name, (), countdown=max(next_at - time.monotonic(), 0), expires=3)


@app.task(name="games.sweep_between", soft_time_limit=GAME_SECONDS)
def sweep_between() -> None:
    with skip_if_database_is_down():
        sweeping.sweep()


@app.task(name="games.tend", soft_time_limit=GAME_SECONDS)
def process_due_game(game_id: str) -> None:
    with skip_if_database_is_down():
        sweeping.process_due_game(UUID(game_id))


@app.task(name="games.tally")
def process_pending_results() -> None:
    with skip_if_database_is_down():
        results.process_pending_results()


@app.task(name="games.advance_tournaments", soft_time_limit=GAME_SECONDS)
def advance_tournaments() -> None:
    with skip_if_database_is_down():
        advancing.advance_tournaments()


@app.task(name="games.forget_old")
def delete_old_rows() -> None:
    with skip_if_database_is_down():
        retention.delete_old_rows()


@app.task(name="games.count_activity")
def count_activity() -> None:
    with skip_if_database_is_down():
        activity.store_counts()


@app.task(name="games.chores")
def run_periodic_jobs() -> None:
    """A job that fails is logged, and the others still run."""
    for job in (
        *(retry_failed, results.process_pending_results, make_matches, finish_pending_deletions, end_suspensions),
        *(replace_deleted_owners, cancel_games_of_closed_clubs, advancing.advance_tournaments, seat_online_programs),
        send_notices,
    ):
        try:
            with skip_if_database_is_down():
                job()
        except Exception:
            logger.exception("%s failed", job.__name__)
