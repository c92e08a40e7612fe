import secrets
import uuid
from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

LATE_AFTER = timedelta(seconds=5)
URGENT_KIND = "turn"
IS_URGENT = models.ExpressionWrapper(Q(kind=URGENT_KIND), models.BooleanField())


class Channel(models.TextChoices):
    MAIL = "mail"
    WEBPUSH = "webpush"
    FCM = "fcm"
    WEBHOOK = "webhook"


class DeliveryStatus(models.TextChoices):
    PENDING = "pending"
    SENT = "sent"  # The next server accepted it.
    DELIVERED = "delivered"  # A mail provider reported that the recipient's server accepted it.
    BOUNCED = "bounced"
    FAILED = "failed"
    DROPPED = "dropped"  # It was outdated or no longer wanted.


class Endpoint(models.Model):
    """A browser, a mobile app or a webhook that receives notifications."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="endpoints")
    channel = models.CharField(max_length=10, choices=Channel)
    target = models.TextField()  # A URL, or FCM's registration token.
    keys = models.JSONField(default=dict)
    device = models.BigIntegerField(null=True)  # The sign-in token that it is deleted with. None for a webhook.
    disabled = models.TextField(blank=True)  # The reason, or empty if it is enabled.
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.channel} endpoint {self.pk}"


class Notification(models.Model):
    """One message to send. Its text is composed at sending time, from the state at that time."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.CASCADE, related_name="notifications", db_index=False
    )
    kind = models.CharField(max_length=20)
    topic = models.CharField(max_length=40, blank=True)  # Emails with the same topic form a thread.
    data = models.JSONField(default=dict)

    channel = models.CharField(max_length=10, choices=Channel)
    address = models.CharField(max_length=254, blank=True)
    endpoint = models.ForeignKey(Endpoint, null=True, on_delete=models.SET_NULL, related_name="+", db_index=False)
    # The user who requested an email to an address not verified as theirs. Such emails count towards daily quotas.
    asked_by = models.UUIDField(null=True)
    address_key = models.TextField(blank=True)

    fate = models.CharField(max_length=10, choices=DeliveryStatus, default=DeliveryStatus.PENDING)
    detail = models.TextField(blank=True)
    subject = models.TextField(blank=True)
    provider_id = models.TextField(blank=True)
    attempts = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    ready_at = models.DateTimeField(default=timezone.now)  # The earliest it could be sent. See `is_late`.
    due_at = models.DateTimeField(null=True, default=timezone.now)
    tried_at = models.DateTimeField(null=True)  # The time of the first attempt.
    finished_at = models.DateTimeField(null=True)
    queue = models.TextField(blank=True, default="", db_default="")  # The key of the `Queue` that it waits in, if any.
    # From this time on it waited for its user's own mailbox, endpoints or other notifications, and not for us.
    own_wait_from = models.DateTimeField(null=True)

    mailbox: "Mailbox | None" = None  # Not stored: `check_recipient` leaves it here for the rest of the attempt.

    class Meta:
        indexes = [
            models.Index(
                fields=["queue", "channel", "due_at"], condition=Q(due_at__isnull=False), name="notification_pending"
            ),
            models.Index(
                "queue",
                IS_URGENT.desc(),
                "due_at",
                condition=Q(due_at__isnull=False) & ~Q(queue=""),
                name="notification_queued",
            ),
            models.Index(
                fields=["queue"],
                condition=Q(due_at__isnull=False, kind=URGENT_KIND, own_wait_from=None),
                name="notification_waits_for_us",
            ),
            models.Index(fields=["created_at"], name="notification_age"),
            models.Index(fields=["user", "created_at"], name="notification_user"),
            models.Index(fields=["topic", "kind", "created_at"], name="notification_topic"),
            models.Index(fields=["endpoint"], condition=Q(endpoint__isnull=False), name="notification_endpoint"),
            models.Index(fields=["asked_by"], condition=Q(asked_by__isnull=False), name="notification_asker"),
            models.Index(fields=["address_key"], condition=Q(asked_by__isnull=False), name="notification_asked_of"),
            models.Index(fields=["created_at"], condition=Q(fate="bounced"), name="notification_bounced"),
            models.Index(fields=["provider_id"], condition=~Q(provider_id=""), name="notification_provider"),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(fate="pending", due_at__isnull=False) | ~Q(fate="pending") & Q(due_at=None),
                name="notification_pending_is_due",
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} by {self.channel}"

    def is_late(self, moment: datetime) -> bool:
        return moment - self.ready_at > LATE_AFTER


class InboxItem(models.Model):
    """A notification that waits for its user to read it. Its text is composed on reading, so `data` holds no names."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="inbox", db_index=False)
    kind = models.CharField(max_length=20)
    game = models.UUIDField(null=True)
    data = models.JSONField(default=dict)
    # If it is set, the item is deleted with that account, and is hidden while the user blocks it.
    sender = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.CASCADE, related_name="+", db_index=False
    )
    must_acknowledge = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    read_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["user", "created_at"], name="inbox_user"),
            models.Index(fields=["user", "must_acknowledge", "id"], condition=Q(read_at=None), name="inbox_unread"),
            models.Index(fields=["game"], condition=Q(kind="chat"), name="inbox_chat"),
            models.Index(fields=["sender"], condition=Q(sender__isnull=False), name="inbox_sender"),
            models.Index(fields=["created_at"], name="inbox_age"),
        ]

    def __str__(self) -> str:
        return f"{self.kind} in an inbox"


class Queue(models.Model):
    """One user's due notifications in one lane. It is kept only while it has any, or is marked as slow."""

    key = models.TextField(primary_key=True)
    lane = models.CharField(max_length=10)
    urgent = models.BooleanField(null=True)  # Whether it holds a turn notice. None if it is empty.
    position = models.DateTimeField()  # Of equally urgent queues, the one with the earliest is served first.
    busy_until = models.DateTimeField()  # The end of the lease of the thread that is sending for it.
    slow_until = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["lane", "urgent", "position"], name="queue_order")]

    def __str__(self) -> str:
        return self.key


class Lane(models.Model):
    """A lane's heartbeat. Its row is also the lock under which the lane's queues are filled and claimed."""

    name = models.CharField(max_length=10, primary_key=True)
    working_at = models.DateTimeField()
    server_down = models.BooleanField(default=False)  # While our mail server is down, `working_at` does not advance.

    def __str__(self) -> str:
        return self.name


class LaneOutage(models.Model):
    """A past period in which a lane could send for nobody."""

    lane = models.CharField(max_length=10)
    started_at = models.DateTimeField()
    ended_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.lane} until {self.ended_at}"


class SentMail(models.Model):
    """One mail that counts towards PERUDO_MAIL_DAILY_LIMIT. Unlike its notification, it outlasts a deleted account."""

    at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"Mail sent at {self.at}"


def _unsubscribe_token() -> str:
    return secrets.token_urlsafe(16)


class Mailbox(models.Model):
    """The bounce and unsubscribe state of an address that has been emailed, whether or not it has an account."""

    key = models.TextField(primary_key=True)
    unsubscribe_token = models.CharField(max_length=30, default=_unsubscribe_token, unique=True, editable=False)
    wants_no_invitations = models.BooleanField(default=False)
    bounced_at = models.DateTimeField(null=True)  # When mail to it was stopped.
    bounce_detail = models.TextField(blank=True)
    bounce_days = models.PositiveSmallIntegerField(db_default=0, default=0)  # Since the last sign of life.
    last_bounce_on = models.DateField(null=True)

    def __str__(self) -> str:
        return self.key


class ServerKey(models.Model):
    """A key that must survive a change of SECRET_KEY, and be the same on every machine."""

    name = models.CharField(max_length=20, primary_key=True)
    private = models.TextField(editable=False)

    def __str__(self) -> str:
        return self.name
