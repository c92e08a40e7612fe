"""What a server answered."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

MAX_RETRY_AFTER = 3600.0


@dataclass(frozen=True)
class Reply:
    status: int
    retry_after: float | None
    body: bytes = field(repr=False)

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300


def read_retry_after(header: str) -> float | None:
    """The seconds that a Retry-After header asks for, as a number or as a date, up to `MAX_RETRY_AFTER`."""
    header = header.strip()
    if header.isdecimal():
        return min(float(header), MAX_RETRY_AFTER)
    try:
        moment = parsedate_to_datetime(header)
        seconds = (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    except (ValueError, OverflowError):
        return None
    return min(max(seconds, 0.0), MAX_RETRY_AFTER)
