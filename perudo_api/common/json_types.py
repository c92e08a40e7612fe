"""Times as the API writes them."""

from datetime import UTC, datetime


def format_time(moment: datetime | None) -> str | None:
    """RFC 3339 in UTC, to the millisecond, which is what clients' date types hold."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z") if moment else None
