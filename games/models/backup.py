"""The record of this site's backups."""

from datetime import timedelta
from typing import Self

from django.db import models
from django.utils import timezone


class Backup(models.Model):
    """A backup whose file was written completely, or the one from which the site was restored."""

    MAX_AGE = timedelta(hours=36)  # A daily backup is overdue after this.

    made_at = models.DateTimeField()  # The moment of its snapshot, which is what a restore returns to.
    machine = models.TextField()
    path = models.TextField()
    size = models.BigIntegerField()
    restored = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.path} on {self.machine}"

    @classmethod
    def newest(cls) -> Self | None:
        return cls.objects.order_by("made_at", "pk").last()

    @property
    def is_overdue(self) -> bool:
        return timezone.now() - self.made_at > self.MAX_AGE
