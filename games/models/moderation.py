import uuid

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from games.models.club import Announcement, Club
from games.models.event import ChatMessage
from games.models.game import Game
from games.models.tournament import Tournament

MAX_TEXT_LENGTH = 2000


class Report(models.Model):
    """A player's report about another, or about their club, tournament or announcement. It is open until resolved."""

    class Reason(models.TextChoices):
        ABUSE = "abuse"
        CHEATING = "cheating"
        STALLING = "stalling"
        SPAM = "spam"
        OTHER = "other"

    class GroupOutcome(models.TextChoices):
        """In the order in which they are applied. Hiding is last, because it locks a tournament's games."""

        REMOVE_ANNOUNCEMENT = "remove_announcement", "Remove the announcement"
        HAND_OVER = "hand_over", "Hand over"
        CANCEL = "cancel", "Cancel the tournament"
        CLOSE = "close", "Close the club"
        HIDE = "hide", "Hide"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    reporter = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="reports_made")
    subject = models.ForeignKey(User, on_delete=models.CASCADE, related_name="reports")
    game = models.ForeignKey(Game, null=True, on_delete=models.SET_NULL, related_name="+")
    message = models.ForeignKey(ChatMessage, null=True, on_delete=models.SET_NULL, related_name="+")
    club = models.ForeignKey(Club, null=True, on_delete=models.SET_NULL, related_name="+")  # An announcement's too.
    tournament = models.ForeignKey(Tournament, null=True, on_delete=models.SET_NULL, related_name="+")
    # It needs no constraint: its row is deleted only with its author, who is the subject.
    announcement = models.ForeignKey(
        Announcement, null=True, on_delete=models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+"
    )
    reported_text = models.TextField(blank=True, db_default="", default="")  # What any of those three said then.
    reason = models.CharField(max_length=10, choices=Reason)
    text = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    moderator = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")
    claimed_at = models.DateTimeField(null=True)
    resolved_at = models.DateTimeField(null=True)
    # "dismiss", or kinds of sanction and group outcomes, separated by spaces.
    outcome = models.CharField(max_length=100, blank=True)

    class Meta:
        indexes = [models.Index(fields=["created_at"], condition=Q(resolved_at=None), name="report_open")]

    def __str__(self) -> str:
        return f"Report of {self.reason}"

    @property
    def about(self) -> str:
        kinds = {"announcement": self.announcement_id, "tournament": self.tournament_id, "club": self.club_id}
        return next((kind for kind, key in kinds.items() if key), "player")

    @property
    def outcome_label(self) -> str:
        labels = dict(Sanction.Kind.choices) | dict(self.GroupOutcome.choices)
        return ", ".join(str(labels.get(kind, "Dismissed")) for kind in self.outcome.split())


class ReportedLine(models.Model):
    """A copy of the chat as it was when a report was made. It is deleted with its author's account."""

    report = models.ForeignKey(Report, on_delete=models.CASCADE, related_name="lines")
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    number = models.PositiveIntegerField()
    text = models.TextField()
    at = models.DateTimeField()

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return f"Line {self.number}"


class Sanction(models.Model):
    class Kind(models.TextChoices):
        WARN = "warn", "Warn"
        MUTE = "mute", "Mute"
        SUSPEND = "suspend", "Suspend"
        BAN = "ban", "Ban"
        RENAME = "rename", "Force a new name"
        HIDE_MESSAGE = "hide_message", "Hide a message"
        HIDE_NAME = "hide_name", "Hide a game's name"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="sanctions")
    kind = models.CharField(max_length=15, choices=Kind)
    reason = models.TextField()
    until = models.DateTimeField(null=True)
    message = models.ForeignKey(ChatMessage, null=True, on_delete=models.SET_NULL, related_name="+")
    game = models.ForeignKey(Game, null=True, on_delete=models.SET_NULL, related_name="+")
    removed_name = models.TextField(blank=True)  # The player's or the game's, to restore if it is lifted.
    # The `name_key` of each name that this sanction, or its lifting, has replaced. The player can sign in with them.
    former_names = ArrayField(models.TextField(), default=list, db_default=[])
    report_ids = ArrayField(models.UUIDField(), default=list, db_default=[])  # The reports that it resolved.
    moderator = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    lifted_at = models.DateTimeField(null=True)

    appeal = models.TextField(blank=True)
    appealed_at = models.DateTimeField(null=True)
    appeal_answer = models.TextField(blank=True)  # An appeal is open until it has one.

    class Meta:
        constraints = [
            models.CheckConstraint(condition=~Q(reason=""), name="sanction_has_a_reason"),
            models.CheckConstraint(
                condition=Q(kind__in=["mute", "suspend"], until__isnull=False)
                | ~Q(kind__in=["mute", "suspend"]) & Q(until=None),
                name="sanction_timed_has_an_end",
            ),
        ]

    def __str__(self) -> str:
        return self.get_kind_display()

    @property
    def state(self) -> str:
        return "lifted" if self.lifted_at else "expired" if self.until and self.until <= timezone.now() else "active"

    @property
    def appeal_state(self) -> str | None:
        if not self.appealed_at:
            return None
        return "granted" if self.lifted_at else "denied" if self.appeal_answer else "open"


class AuditEntry(models.Model):
    """A database trigger forbids updates and deletes. It holds ids and no names, so that accounts can be deleted."""

    at = models.DateTimeField(default=timezone.now, db_index=True)
    actor = models.ForeignKey(User, null=True, on_delete=models.DO_NOTHING, db_constraint=False, related_name="+")
    action = models.CharField(max_length=30)
    target = models.CharField(max_length=60, db_index=True)
    reason = models.TextField(blank=True)
    before = models.JSONField(default=dict)
    after = models.JSONField(default=dict)

    class Meta:
        verbose_name_plural = "audit entries"

    def __str__(self) -> str:
        return f"{self.action} {self.target}"


class PairEvidence(models.Model):
    """Signs of cheating from the finished games that `user` has played with `partner`, for a moderator to judge."""

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+", db_index=False)
    partner = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    games = models.PositiveIntegerField(default=0)
    gifts = models.PositiveIntegerField("rated duels that the partner gave up at once", default=0)
    evidence = models.JSONField(default=list)
    calls = models.PositiveIntegerField(default=0)
    right = models.PositiveIntegerField(default=0)
    expected = models.FloatField(default=0)
    score = models.FloatField(default=0)
    flagged = models.BooleanField(default=False)
    # The figures when a moderator last marked the pair as dealt with. The score is kept only if it was flagged.
    reviewed_gifts = models.PositiveIntegerField(default=0, db_default=0)
    reviewed_score = models.FloatField(null=True)

    class Meta:
        db_table = "games_pairing"
        verbose_name_plural = "signs of cheating"
        indexes = [models.Index(fields=["user"], condition=Q(flagged=True) | Q(gifts__gt=0), name="pairing_with_signs")]
        constraints = [models.UniqueConstraint(fields=["user", "partner"], name="pairing_once")]

    def __str__(self) -> str:
        return f"Pair evidence {self.pk}"


class ReportedPlayer(User):
    """A player, as the queue of reports lists them."""

    class Meta:
        proxy = True
        verbose_name_plural = "reported players"
