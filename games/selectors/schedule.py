"""A player's quiet hours, as the engine takes them."""

from accounts.models import User
from games.engine.quiet import QuietHours


def quiet_hours(user: User | None) -> QuietHours | None:
    if user is None or user.quiet_start is None or user.quiet_end is None:
        return None
    return QuietHours(user.quiet_start, user.quiet_end, user.timezone)
