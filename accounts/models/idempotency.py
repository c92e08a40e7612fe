from datetime import timedelta

from django.db import models
from django.utils import timezone

from accounts.models.user import User


class IdempotencyKey(models.Model):
    """The first response to a POST, stored so that a retry gets it again. It may contain its user's hidden dice."""

    LIFE = timedelta(days=1)

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=255)
    fingerprint = models.CharField(max_length=64)
    status = models.PositiveSmallIntegerField()
    body = models.BinaryField()
    location = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="idempotency_key_once")]

    def __str__(self) -> str:
        return f"Idempotency key {self.pk}"
