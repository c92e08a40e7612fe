from django.db import models
from django.db.models import F, Q


class Role(models.TextChoices):
    WEB = "web"
    WORKER = "worker"
    LISTENER = "listener"  # For replies by SMTP. A server need not have one.


class Heartbeat(models.Model):
    """When any process of a role last reached the database."""

    role = models.CharField(max_length=10, choices=Role, primary_key=True)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.role} at {self.at}"


class Outage(models.Model):
    """A gap in a role's heartbeats."""

    role = models.CharField(max_length=10, choices=Role)
    started_at = models.DateTimeField()
    ended_at = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(started_at__lt=F("ended_at")), name="outage_has_length")]

    def __str__(self) -> str:
        return f"{self.role} from {self.started_at} to {self.ended_at}"
