"""Quiet hours: a daily period, in a player's own time zone, during which their clock is stopped."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

_DAY = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class QuietHours:
    start: time
    end: time
    zone: str

    def stretches(self, since: datetime) -> Iterator[tuple[datetime, datetime]]:
        """Yield each quiet stretch from `since` on, in UTC, without end."""
        day = since.astimezone(ZoneInfo(self.zone)).date() - _DAY
        while True:
            start = max(since, self._moment(day, self.start, fold=0))
            end = self._moment(day if self.end > self.start else day + _DAY, self.end, fold=1)
            if start < end:
                yield start, end
            day += _DAY

    def _moment(self, day: date, clock: time, *, fold: int) -> datetime:
        """At a daylight saving change, `fold` resolves an ambiguous time, and a skipped time becomes the gap's end."""
        zone = ZoneInfo(self.zone)
        wall = datetime.combine(day, clock.replace(fold=fold))
        while (moment := wall.replace(tzinfo=zone).astimezone(UTC)).astimezone(zone).replace(tzinfo=None) != wall:
            wall += timedelta(minutes=1)
        return moment
