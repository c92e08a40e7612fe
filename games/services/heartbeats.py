"""Finding outages with no operator: a gap between two heartbeats is one."""

import logging

from django.db import connection, transaction
from django.utils import timezone

from games.models import Heartbeat, Outage, Role
from games.models.game import RUNNING
from games.selectors.uptime import LONGEST_SILENCE
from perudo_api.common.database.locks import UNLESS_FROZEN, frozen_after
from perudo_api.common.database.reading import run

logger = logging.getLogger(__name__)

_BEAT = "UPDATE games_heartbeat SET at = greatest(at, %s) WHERE role = %s AND at >= %s RETURNING 1"


def beat(role: Role) -> None:
    """The usual beat is one statement, so a process that freezes holds no lock on the others' beats."""
    now = timezone.now()
    if not run(_BEAT, now, str(role), now - LONGEST_SILENCE[role]):
        _beat_after_a_gap(role)


def _beat_after_a_gap(role: Role) -> None:
    with transaction.atomic():
        run(f"SELECT {UNLESS_FROZEN}", frozen_after())
        last, _ = Heartbeat.objects.select_for_update().get_or_create(role=role, defaults={"at": timezone.now()})
        now = timezone.now()
        if now - last.at > LONGEST_SILENCE[role]:
            with connection.cursor() as cursor:
                cursor.execute(
                    "INSERT INTO games_recheck (game_id) SELECT id FROM games_game "
                    "WHERE due_at IS NOT NULL AND status = ANY(%s)",
                    [[status.value for status in RUNNING]],
                )
                cursor.execute("ANALYZE games_recheck")  # The sweep's statements were planned for an empty table.
            connection.check_constraints()  # Now, not in the commit: with many games it takes seconds.
            now = timezone.now()  # Read again, or a slow insert would look like the next outage.
            Outage.objects.create(role=role, started_at=last.at, ended_at=now)
            logger.warning("No %s ran for %.0f s. Clocks get that time back.", role, (now - last.at).total_seconds())
        last.at = max(last.at, now)
        last.save()
