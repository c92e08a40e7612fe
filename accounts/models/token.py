import uuid

from django.db import models
from django.utils import timezone

from accounts.models.user import User


class Token(models.Model):
    """One signed-in device. The token itself is shown once and never stored."""

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    public_id = models.UUIDField(default=uuid.uuid4, editable=False)
    device = models.CharField(max_length=200, blank=True)
    used_at = models.DateTimeField(default=timezone.now)  # Updated at most once an hour.
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Token {self.pk}"
