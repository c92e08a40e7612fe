"""The commands that concern a player's account, and no one game."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.utils import timezone

from accounts import addresses, notifications
from accounts.models import User
from accounts.names import validate_username
from accounts.profiles import are_valid_quiet_hours
from accounts.vacations import DAYS_A_YEAR
from accounts.zones import find_zone
from games.mail.actions.outcome import Outcome, about
from games.mail.parse import commands
from games.mail.questions import one_line
from games.models.moderation import MAX_TEXT_LENGTH
from games.moderation import sanctions
from games.players import availability
from perudo_api.common.problems import Problem
from perudo_api.common.text import comparable_address, normalize

DEFAULT_DIGEST_AT = time(8)


def execute(user: User, command: commands.Command) -> Outcome | None:
    """Return None if it is not one of these commands."""
    match command:
        case commands.ListGames():
            return Outcome("games")
        case commands.SetTimezone(text):
            zone = find_zone(text)
            return _change(user, "timezone", timezone=zone) if zone else Outcome("unknown_zone")
        case commands.SetLanguage(code):
            return _change(user, "language", language=code)
        case commands.SetName(name):
            return _set_name(user, normalize("NFKC", name))
        case commands.SetQuietHours(str(start), str(end)):
            hours = time.fromisoformat(start), time.fromisoformat(end)
            if not are_valid_quiet_hours(*hours):
                return Outcome("bad_quiet_hours")
            return _change(user, "quiet_hours", quiet_start=hours[0], quiet_end=hours[1])
        case commands.SetQuietHours():
            return _change(user, "quiet_hours_off", quiet_start=None, quiet_end=None)
        case commands.SetDigest(True, at):
            return _change(
                user, "digest", digest_at=time.fromisoformat(at) if at else user.digest_at or DEFAULT_DIGEST_AT
            )
        case commands.SetDigest():
            return _change(user, "digest_off", digest_at=None)
        case commands.SetVacation(days):
            return _set_vacation(user, days)
        case commands.SetVacationUntil():
            days_away = _days_until(command, user.timezone)
            return _set_vacation(user, days_away) if days_away else Outcome("bad_date")
        case commands.EveryBid(on):
            notifications.change_preferences(user=user, changes={"bid": {"mail": on}})
            return Outcome("every_bid_on" if on else "every_bid_off")
        case commands.AddAddress(address):
            return _add_address(user, address)
        case commands.RemoveAddress(address):
            removed, _ = user.extra_addresses.filter(key=comparable_address(one_line(address))).delete()
            return about("address_removed" if removed else "address_not_yours", address)
    return None


def _change(user: User, code: str, **changes: object) -> Outcome:
    availability.change_profile(user=user, changes=changes)
    return Outcome(code)


def _set_name(user: User, name: str) -> Outcome:
    try:
        validate_username(name)
        return _change(user, "name", username=name)
    except ValidationError:
        return Outcome("bad_name")
    except Problem:
        return about("name_taken", name)


def _set_vacation(user: User, days: float | None) -> Outcome:
    availability.set_vacation(user=user, days=days and min(days, DAYS_A_YEAR + 1))
    return Outcome("vacation_off" if days == 0 else "vacation")


def _days_until(command: commands.SetVacationUntil, zone: str) -> float | None:
    """Return the time to the end of that day, or None if there is no such day or it is over."""
    now = timezone.now()
    today = now.astimezone(ZoneInfo(zone)).date()
    year = command.year or today.year + ((command.month, command.day) < (today.month, today.day))
    try:
        end = datetime.combine(date(year, command.month, command.day) + timedelta(days=1), time(), ZoneInfo(zone))
    except (ValueError, OverflowError):
        return None
    # A date with no year that is far ahead is one that has just passed.
    passed = end <= now or (command.year is None and year > today.year and end - now > timedelta(days=180))
    return None if passed else (end - now) / timedelta(days=1)


def _add_address(user: User, address: str) -> Outcome:
    if not addresses.is_valid_address(address):
        return about("bad_address", address)
    try:
        extra = addresses.add_address(user=user, address=address)
    except Problem as problem:
        codes = {"invalid": "too_many_addresses", "rate_limited": "no_address_mails_left"}
        return about(codes.get(problem.code, "address_known"), address)
    return about("address_known" if extra.confirmed else "address_asked", address)


def appeal(user: User, text: str, sanction_id: str | None) -> Outcome:
    """Appeal the sanction that the email announced, or else the latest that can be appealed."""
    text = normalize("NFC", one_line(text))
    theirs = (user.sanctions.filter(pk=sanction_id) if sanction_id else user.sanctions).order_by("-created_at")
    active = [sanction for sanction in theirs if sanction.state == "active"]
    if not (sanction := next((each for each in active if not each.appealed_at), None)):
        return Outcome("already_appealed" if active else "nothing_to_appeal")
    if not 0 < len(text) <= MAX_TEXT_LENGTH:
        return Outcome("bad_appeal")
    sanctions.appeal(player=user, sanction_id=sanction.pk, text=text)
    return Outcome("appealed")
