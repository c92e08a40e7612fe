"""The clock of one turn. It runs from the turn's start, except during its stops; stops that overlap count once."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from enum import StrEnum
from itertools import takewhile
from typing import Any, NamedTuple, Self

from games.engine.quiet import QuietHours

# Changing one's time zone or quiet hours can start a new quiet period, so only this many changes affect a running turn.
MAX_QUIET_CHANGES = 2
# Until quiet hours have stopped the turn's clock for this long, all changes count as one, so setting them up works.
SETTING_UP = timedelta(hours=1)
MAX_UNTOLD = timedelta(hours=24)
RETRY_GRACE = timedelta(seconds=5)  # After an outage, for a client whose move failed to send it again.


class Reason(StrEnum):
    QUIET_HOURS = "quiet_hours"
    VACATION = "vacation"
    PAUSE = "pause"
    OUTAGE = "outage"  # The service could not take moves.
    UNTOLD = "notification_outage"  # The service could not notify the player. At most MAX_UNTOLD in a turn.


class Stop(NamedTuple):
    start: datetime
    end: datetime
    reason: Reason


@dataclass(frozen=True, slots=True)
class TurnClock:
    """`quiet` applies from `quiet_since`. The quiet hours under an earlier rule are among `stops`."""

    began: datetime
    turn_seconds: int
    bank_seconds: int = 0
    extra_seconds: int = 0
    stops: tuple[Stop, ...] = ()
    quiet: QuietHours | None = None
    quiet_since: datetime | None = None
    quiet_changes: int = 0
    nudged: tuple[datetime, ...] = ()

    @property
    def free_seconds(self) -> int:
        """The time that can be used before the bank is touched."""
        return self.turn_seconds + self.extra_seconds

    @property
    def deadline(self) -> datetime:
        return self.reaches(self.free_seconds + self.bank_seconds)

    def reaches(self, seconds: float) -> datetime:
        """Return the moment at which the clock will have run for `seconds`."""
        moment, left = self.began, timedelta(seconds=seconds)
        for stop in self._all_stops():
            running = max(stop.start - moment, timedelta())
            if running >= left:
                break
            left -= running
            moment = max(moment, stop.end)
        return moment + left

    def used(self, now: datetime) -> float:
        """Return the seconds for which the clock has run."""
        moment, ran = self.began, timedelta()
        for stop in self.stops_before(now):
            ran += max(stop.start - moment, timedelta())
            moment = max(moment, stop.end)
        return (ran + max(now - moment, timedelta())).total_seconds()

    def stops_before(self, moment: datetime) -> list[Stop]:
        early = takewhile(lambda stop: stop.start < moment, self._all_stops())
        return [stop._replace(end=min(stop.end, moment)) for stop in early]

    def bank_left(self, now: datetime) -> int:
        overrun = max(int(self.used(now)) - self.free_seconds, 0)
        return max(self.bank_seconds - overrun, 0)

    def next_nudge(self, parts: Iterable[float]) -> datetime | None:
        """Return when the player is next reminded. One reminder covers all that were due when it was sent."""
        moments = (self.reaches(part * self.free_seconds) for part in parts)
        return min((moment for moment in moments if not self.nudged or moment > self.nudged[-1]), default=None)

    def with_stop(self, reason: Reason, start: datetime, end: datetime) -> Self:
        """Stop the clock from `start` to `end`, replacing any stop for the same reason from `start` on."""
        kept = (stop._replace(end=min(stop.end, start)) if stop.reason == reason else stop for stop in self.stops)
        return self._with_stops([*kept, Stop(start, end, reason)])

    def with_outages(self, outages: Iterable[Stop]) -> Self:
        """Stop the clock during `outages`. Pass every known outage, since they replace those stored."""
        known = sorted(outages)
        kept = [stop for stop in self.stops if stop.reason not in (Reason.OUTAGE, Reason.UNTOLD)]
        clock = self._with_stops(kept + [stop for stop in known if stop.reason == Reason.OUTAGE])
        allowed = MAX_UNTOLD.total_seconds()
        for start, end, reason in known:
            if reason == Reason.UNTOLD and allowed > 0:  # Only time in which the clock would have run counts.
                before = clock.used(start)
                end = min(end, clock.reaches(before + allowed))
                allowed -= max(clock.used(end) - before, 0)
                clock = clock._with_stops([*clock.stops, Stop(start, end, reason)])
        return clock

    def with_quiet(self, quiet: QuietHours | None, now: datetime) -> Self:
        """Apply new quiet hours from `now` on. Earlier quiet periods are kept."""
        if quiet == self.quiet:
            return self
        past = [stop for stop in self.stops_before(now) if stop.reason == Reason.QUIET_HOURS]
        others = [stop for stop in self.stops if stop.reason != Reason.QUIET_HOURS]
        changes = (
            1 if sum((stop.end - stop.start for stop in past), timedelta()) < SETTING_UP else self.quiet_changes + 1
        )
        if changes > MAX_QUIET_CHANGES:
            return self
        changed = replace(self, quiet=quiet, quiet_since=now, quiet_changes=changes)
        return changed._with_stops(past + others)

    def _with_stops(self, stops: Iterable[Stop]) -> Self:
        clipped = (stop._replace(start=max(stop.start, self.began)) for stop in stops)
        return replace(self, stops=tuple(sorted(stop for stop in clipped if stop.start < stop.end)))

    def _all_stops(self) -> Iterator[Stop]:
        if not self.quiet:
            return iter(self.stops)
        nights = self.quiet.stretches(self.quiet_since or self.began)
        return heapq.merge(self.stops, (Stop(start, end, Reason.QUIET_HOURS) for start, end in nights))

    def as_json(self) -> dict[str, Any]:
        """The stored form. Empty and zero values are left out."""
        quiet = self.quiet
        data = {
            "began": self.began.isoformat(),
            "turn_seconds": self.turn_seconds,
            "bank_seconds": self.bank_seconds,
            "extra_seconds": self.extra_seconds,
            "stops": [[stop.start.isoformat(), stop.end.isoformat(), stop.reason.value] for stop in self.stops],
            "quiet": quiet and [quiet.start.isoformat(), quiet.end.isoformat(), quiet.zone],
            "quiet_since": self.quiet_since and self.quiet_since.isoformat(),
            "quiet_changes": self.quiet_changes,
            "nudged": [moment.isoformat() for moment in self.nudged],
        }
        return {key: value for key, value in data.items() if value}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        moment = datetime.fromisoformat
        quiet = data.get("quiet")
        return cls(
            began=moment(data["began"]),
            turn_seconds=data["turn_seconds"],
            bank_seconds=data.get("bank_seconds", 0),
            extra_seconds=data.get("extra_seconds", 0),
            stops=tuple(Stop(moment(start), moment(end), Reason(why)) for start, end, why in data.get("stops", ())),
            quiet=quiet and QuietHours(time.fromisoformat(quiet[0]), time.fromisoformat(quiet[1]), quiet[2]),
            quiet_since=moment(data["quiet_since"]) if "quiet_since" in data else None,
            quiet_changes=data.get("quiet_changes", 0),
            nudged=tuple(map(moment, data.get("nudged", ()))),
        )
