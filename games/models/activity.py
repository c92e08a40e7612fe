"""The stored counts of a large site's activity."""

from django.db import models


class Activity(models.Model):
    """The dashboard's figures that take a pass over a whole table. There is at most one row."""

    id = models.PositiveSmallIntegerField(primary_key=True)
    counted_at = models.DateTimeField()
    running_games = models.PositiveIntegerField()
    seen_today = models.PositiveIntegerField()
    serial_stallers = models.PositiveIntegerField()
    bounces = models.PositiveIntegerField()
    days = models.JSONField()  # The numbers of moves and of timeouts, by ISO date in UTC.

    def __str__(self) -> str:
        return f"Activity at {self.counted_at}"
