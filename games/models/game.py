import uuid
from datetime import datetime
from functools import cached_property, lru_cache

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import F, Q
from django.db.models.fields.json import KT
from django.db.models.functions import Cast, Length
from django.db.models.lookups import Exact

from games.engine.dice import MAX_ENTROPY_LENGTH, SECRET_BYTES, Cup, commitment
from games.engine.end_date import warning_periods
from games.engine.pace import Pace
from games.engine.rules import MAX_PLAYERS, MIN_PLAYERS, Rules

MAX_NAME_LENGTH = 100


class Status(models.TextChoices):
    WAITING = "waiting"
    ACTIVE = "active"
    PAUSED = "paused"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class Visibility(models.TextChoices):
    PRIVATE = "private"
    PUBLIC = "public"


RUNNING = (Status.ACTIVE, Status.PAUSED)
OPEN = (Status.WAITING, *RUNNING)

TURN_SECONDS = Cast(KT("clock_options__turn_seconds"), models.IntegerField())


def json_hash(value: str | models.Value) -> models.Func:
    return models.Func(value, function="jsonb_hash", output_field=models.IntegerField())


# Most games have the same few sets of options, which are immutable.
_rules, _pace = lru_cache(1000, typed=True)(Rules), lru_cache(1000, typed=True)(Pace)


class Game(models.Model):
    """Locking this row locks everything in the game. `host`, `to_move` and `winner` are seat numbers."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    visibility = models.CharField(max_length=10, choices=Visibility)
    seat_count = models.PositiveSmallIntegerField()
    held_seats = models.PositiveSmallIntegerField(default=0)  # Held for pending invitations.
    auto_start = models.BooleanField()
    rated = models.BooleanField(default=False)
    min_reliability = models.PositiveSmallIntegerField(default=0)
    turned_away = ArrayField(models.UUIDField(), default=list)  # Users whom the host has removed.
    rematch = models.UUIDField(null=True)
    club = models.ForeignKey("Club", null=True, on_delete=models.PROTECT, related_name="games", db_index=False)
    tournament = models.ForeignKey(
        "Tournament", null=True, on_delete=models.PROTECT, related_name="games", db_index=False
    )
    rule_options = models.JSONField()
    clock_options = models.JSONField()
    estimate = models.JSONField(null=True)  # An Estimate, made once, so that every offer of the game agrees.
    join_code = models.CharField(max_length=32, editable=False)
    host = models.PositiveSmallIntegerField(null=True, default=0)
    created_at = models.DateTimeField()
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    ends_at = models.DateTimeField(null=True)  # The start, plus `game_seconds` and our outages.
    end_warnings = models.PositiveSmallIntegerField(default=0, db_default=0)  # How many are no longer due.
    played_out = models.BooleanField(default=False, db_default=False)  # `ends_at` came, and stand-ins took over.

    secret = models.BinaryField()
    entropy = ArrayField(models.CharField(max_length=MAX_ENTROPY_LENGTH), default=list)
    roll_off = models.JSONField(default=list)
    # One for each restore: the new `secret` in hex, its first `round` and `turn`, and if it makes the `roll_off`.
    redeals = models.JSONField(default=list, db_default=[])

    revision = models.BigIntegerField(default=0, db_default=0)  # Every writer of this row raises it.
    turn = models.PositiveIntegerField(default=0)
    seq = models.PositiveIntegerField(default=0)
    chat_count = models.PositiveIntegerField(default=0)
    round_number = models.PositiveIntegerField(default=0)
    to_move = models.PositiveSmallIntegerField(null=True)
    winner = models.PositiveSmallIntegerField(null=True)

    turn_clock = models.JSONField(null=True)  # A TurnClock; `deadline` follows from it.
    deadline = models.DateTimeField(null=True)
    last_outage = models.BigIntegerField(default=0, db_default=0)  # The latest Outage that `deadline` allows for.
    pause_until = models.DateTimeField(null=True)  # The end of the pause, or of the proposed one.
    pause_votes = ArrayField(models.PositiveSmallIntegerField(), default=list)
    bots_at = models.DateTimeField(null=True)  # When the bots next act in this turn.
    queued = models.PositiveSmallIntegerField(default=0)  # Moves that wait for a worker.
    due_at = models.DateTimeField(null=True)  # When the sweep next has work in this game.

    class Meta:
        indexes = [
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="game_due"),
            models.Index(fields=["created_at"], condition=Q(visibility="public"), name="game_public"),
            models.Index(fields=["status", "created_at"], condition=Q(visibility="public"), name="game_public_status"),
            # It holds what the lobby filters by, so that the games that do not match are passed without being read.
            models.Index(
                *("created_at", "id", TURN_SECONDS, "seat_count", "rated", json_hash("rule_options")),
                condition=Q(visibility="public", status="waiting"),
                name="game_lobby",
            ),
            models.Index(fields=["club", "created_at"], condition=Q(club__isnull=False), name="game_club"),
            models.Index(
                fields=["tournament", "status"], condition=Q(tournament__isnull=False), name="game_tournament"
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["join_code"], name="game_join_code"),
            models.CheckConstraint(condition=Q(status__in=Status.values), name="game_status"),
            models.CheckConstraint(condition=Q(visibility__in=Visibility.values), name="game_visibility"),
            models.CheckConstraint(condition=Q(seat_count__range=(MIN_PLAYERS, MAX_PLAYERS)), name="game_seat_count"),
            models.CheckConstraint(condition=Exact(Length("secret"), SECRET_BYTES), name="game_secret_length"),
            models.CheckConstraint(
                condition=Q(host__lt=F("seat_count"), to_move__lt=F("seat_count"), winner__lt=F("seat_count")),
                name="game_seats_exist",
            ),
            models.CheckConstraint(
                condition=Q(status__in=RUNNING, to_move__isnull=False, deadline__isnull=False, turn_clock__isnull=False)
                | ~Q(status__in=RUNNING) & Q(to_move=None, deadline=None),
                name="game_turn_while_running",
            ),
            models.CheckConstraint(
                condition=Q(status=Status.FINISHED, winner__isnull=False) | ~Q(status=Status.FINISHED) & Q(winner=None),
                name="game_winner_once_finished",
            ),
            models.CheckConstraint(
                condition=~Q(status=Status.PAUSED) | Q(pause_until__isnull=False), name="game_pause_has_an_end"
            ),
            models.CheckConstraint(condition=~Q(status__in=OPEN) | Q(due_at__isnull=False), name="game_never_stalls"),
        ]

    def __str__(self) -> str:
        return self.name or str(self.id)

    @cached_property
    def rules(self) -> Rules:
        return _rules(**self.rule_options)

    @cached_property
    def pace(self) -> Pace:
        return _pace(**self.clock_options | {"nudges": tuple(self.clock_options["nudges"])})

    @property
    def cup(self) -> Cup:
        """The dice generator for all later rounds."""
        return Cup(bytes.fromhex(self.redeals[-1]["secret"]) if self.redeals else bytes(self.secret), self.entropy)

    @property
    def commitment(self) -> str:
        return commitment(bytes(self.secret))

    @property
    def running(self) -> bool:
        return self.status in RUNNING

    @property
    def expires_at(self) -> datetime:
        """When it is cancelled if it has not started."""
        return self.created_at + self.pace.lobby_life

    @property
    def end_warnings_due(self) -> list[datetime]:
        """When each of the remaining warnings of the end date is due."""
        if self.ends_at is None or self.pace.game_seconds is None:
            return []
        return [self.ends_at - period for period in warning_periods(self.pace.game_seconds)[self.end_warnings :]]

    def cap(self, moment: datetime) -> datetime:
        """Return `moment`, or the end date if that is earlier."""
        return min(moment, self.ends_at) if self.ends_at else moment


class Recheck(models.Model):
    """Tells the sweep that a vacation, a late email or a sanction may have changed this game's deadline or seats.

    It is inserted without the game's lock. A game may have several, so that a running sweep cannot lose a new one.
    """

    game = models.ForeignKey(Game, on_delete=models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Recheck of {self.game_id}"
