from django.db import models


class RateCounter(models.Model):
    """Requests in one window. The table is unlogged: it costs no disk flush, and a crash only forgives a few."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField()
    resets_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.count} until {self.resets_at}"
