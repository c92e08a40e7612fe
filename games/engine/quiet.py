"""Quiet hours: a stretch of each day on a player's own wall clock."""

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
        """A time that comes twice is taken at `fold`. One that the clocks skip is the moment at which they jump."""
        zone = ZoneInfo(self.zone)
        wall = datetime.combine(day, clock.replace(fold=fold))
        while (moment := wall.replace(tzinfo=zone).astimezone(UTC)).astimezone(zone).replace(tzinfo=None) != wall:
            wall += timedelta(minutes=1)
        return moment
