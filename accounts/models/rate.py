from django.db import models


class RateCounter(models.Model):
    """Requests in one time window. The table is unlogged: a write needs no disk flush, and a crash resets it."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField()
    resets_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.count} until {self.resets_at}"
