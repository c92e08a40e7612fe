"""The evidence of when a move would, and would not, have been accepted."""

from django.db import models
from django.db.models import F, Q

from games.models.game import Game


class Role(models.TextChoices):
    WEB = "web"
    WORKER = "worker"
    LISTENER = "listener"  # For replies by SMTP. A server need not have one.
    MAILBOX = "mailbox"  # For replies by IMAP. Every reply that came before its heartbeat is stored.


class Heartbeat(models.Model):
    """When any process of a role was last known to work."""

    role = models.CharField(max_length=10, choices=Role, primary_key=True)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.role} at {self.at}"


class ProcessReport(models.Model):
    """One process that takes moves. It has answered every move that reached it before `at`, except `in_flight`."""

    id = models.UUIDField(primary_key=True)
    role = models.CharField(max_length=10, choices=Role)
    at = models.DateTimeField()
    in_flight = models.JSONField(default=dict)  # By game id, when its oldest unanswered move arrived.

    def __str__(self) -> str:
        return f"{self.role} process at {self.at}"


class ProbeRow(models.Model):
    """What the probe inserts. The table's fill factor puts each row on a new page, so a full disk fails the insert."""

    padding = models.TextField()

    def __str__(self) -> str:
        return f"Probe {self.pk}"


class Outage(models.Model):
    """A period in which a role did not work. Rows are inserted under one lock, so ids become visible in order."""

    role = models.CharField(max_length=10, choices=Role)
    started_at = models.DateTimeField()
    ended_at = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(started_at__lt=F("ended_at")), name="outage_has_length")]

    def __str__(self) -> str:
        return f"{self.role} from {self.started_at} to {self.ended_at}"


class FailedTurn(models.Model):
    """A turn in which the server failed on a move by the player to move. That turn's clock is stopped meanwhile."""

    game = models.ForeignKey(
        Game, on_delete=models.CASCADE, related_name="failed_turns", db_index=False, db_constraint=False
    )
    turn = models.PositiveIntegerField()
    started_at = models.DateTimeField()
    ended_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "turn"], name="failed_turn_once")]

    def __str__(self) -> str:
        return f"Turn {self.turn} of {self.game_id}"


class GameFailure(models.Model):
    """A game that the server could not process. The sweep skips it until `retry_at`, and deletes this on success.

    It is not a column of the game, and has no foreign key constraint, since writing or locking the game's row may be
    what fails.
    """

    game = models.OneToOneField(
        Game, primary_key=True, on_delete=models.CASCADE, related_name="failure", db_constraint=False
    )
    since = models.DateTimeField()
    retry_at = models.DateTimeField(db_index=True)
    error = models.CharField(max_length=100)  # The exception's class only: its text could quote hidden dice.

    def __str__(self) -> str:
        return f"{self.error} since {self.since}"
