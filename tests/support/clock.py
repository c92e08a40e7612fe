"""A fake clock. It runs the real sweep and outbox delivery directly, in place of Celery's beat and workers."""

from datetime import UTC, datetime, timedelta

from django.db import connection
from django.utils import timezone

from games.clocks import heartbeat
from games.clocks.sweep import sweep
from games.clubs.games import cancel_games_of_closed_clubs
from games.clubs.members import replace_deleted_owners
from games.models import Game, Heartbeat, PendingResult, Recheck, Role, Tournament
from games.play.results import process_pending_results
from games.tournaments.advancing import advance_tournaments
from perudo_api.outbox.delivery import deliver
from perudo_api.outbox.enqueue import LANES
from perudo_api.outbox.models import Lane, Notification

START = datetime(2027, 1, 4, 12, tzinfo=UTC)


class Clock:
    def __init__(self, traveller):
        self.traveller = traveller
        for role in (Role.WEB, Role.WORKER, Role.LISTENER):
            heartbeat.record_heartbeat(role)

    @property
    def now(self):
        return timezone.now()

    def skip(self, seconds, down=()):
        """Let time pass with no sweep. The roles in `down`, which may include "outbox", record no heartbeat."""
        self.traveller.shift(timedelta(seconds=seconds))
        Heartbeat.objects.exclude(role__in=down).update(at=self.now)
        if "outbox" not in down:
            Lane.objects.filter(server_down=False).update(working_at=self.now)

    def run(self, seconds=0):
        self.skip(seconds)
        self.settle()

    def run_until(self, moment):
        self.run((moment - self.now).total_seconds())

    def outage(self, seconds, *roles):
        self.skip(seconds, down=roles)
        for role in roles:
            heartbeat.record_heartbeat(role)
        self.settle()

    def settle(self):
        """Run all background work until none is due."""
        for _ in range(500):
            for lane in LANES:
                deliver(lane)
            with connection.cursor() as cursor:  # A claim sets these for its transaction, which here is the test's.
                cursor.execute("RESET enable_seqscan; RESET enable_sort; RESET jit")
            sweep()
            process_pending_results()
            advance_tournaments()
            replace_deleted_owners()
            cancel_games_of_closed_clubs()
            due = (
                model.objects.filter(due_at__lte=self.now) for model in (Game, Notification, Tournament, PendingResult)
            )
            if not (Recheck.objects.exists() or any(due)):
                return
        raise AssertionError("Work is still due after 500 sweeps.")
