"""What clients send about accounts."""

import re
from datetime import time, timedelta
from typing import Any

from django.contrib.auth.password_validation import validate_password
from django.core import exceptions as django_exceptions

from accounts import addresses, profiles
from accounts.models import User
from accounts.names import MAX_LENGTH, MIN_LENGTH, validate_username
from accounts.passwords import MAX_PASSWORD_LENGTH
from accounts.profiles import are_valid_quiet_hours
from accounts.vacations import DAYS_A_YEAR
from accounts.zones import find_zone
from perudo_api.common.api.field_errors import REQUIRED, FieldError, validator_error
from perudo_api.common.api.fields import Choice, Input, Integer, Text, keyword
from perudo_api.common.error_texts import ErrorText
from perudo_api.common.languages import LANGUAGES
from perudo_api.common.text import normalize


class Username(Text):
    def __init__(self, **options: Any) -> None:
        help_text = f"{MIN_LENGTH} to {MAX_LENGTH} letters, digits and `. _ -`. It matches in any letter case."
        super().__init__(validators=[validate_username], help_text=help_text, **options)

    def to_internal_value(self, data: Any) -> str:
        return normalize("NFKC", super().to_internal_value(data))


class Email(Text):
    """Null and the empty string both mean no address."""

    def __init__(self) -> None:
        optional: dict[str, Any] = {"required": False, "allow_null": True, "allow_blank": True}
        super().__init__(max_length=addresses.MAX_EMAIL_LENGTH, validators=[addresses.validate_address], **optional)

    def run_validation(self, data: Any = None) -> str:
        return super().run_validation(data) or ""


class Password(Text):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=MAX_PASSWORD_LENGTH, trim_whitespace=False, **options)


def _validate_password(password: str) -> None:
    try:
        validate_password(password)
    except django_exceptions.ValidationError as refusal:
        raise django_exceptions.ValidationError([_coded(error) for error in refusal.error_list]) from None


def _coded(error: django_exceptions.ValidationError) -> django_exceptions.ValidationError:
    if error.code == "password_too_common":
        return validator_error(ErrorText("password_too_common", "This password is too common."))
    if error.code == "password_too_short":
        detail = ErrorText(
            "password_too_short",
            "This password is too short. It must contain at least {least} characters.",
            least=(error.params or {})["min_length"],
        )
        return validator_error(detail)
    return error


class NewPassword(Password):
    def __init__(self, **options: Any) -> None:
        help_text = "At least 8 characters, and not a common password."
        super().__init__(validators=[_validate_password], help_text=help_text, **options)


class Zone(Text):
    def to_internal_value(self, data: Any) -> str:
        if zone := find_zone(super().to_internal_value(data)):
            return zone
        detail = ErrorText("unknown_time_zone", "Give a zone of the IANA database, such as Europe/Berlin, or its city.")
        raise FieldError(detail)


class Language(Choice):
    def to_internal_value(self, data: Any) -> str:
        return super().to_internal_value(keyword(data).partition("_")[0] if isinstance(data, str) else data)


class TimeOfDay(Text):
    def to_internal_value(self, data: Any) -> Any:
        found = re.fullmatch(r"([01]?[0-9]|2[0-3]|24(?=.00))[:.]([0-5][0-9])(:00)?", super().to_internal_value(data))
        if not found:
            raise FieldError(ErrorText("not_a_time_of_day", "Give a time of day on the 24-hour clock, such as 22:00."))
        return time(int(found[1]) % 24, int(found[2]))


class Registration(Input):
    username = Username(required=False)
    password = NewPassword()
    email = Email()


class NewAccount(Registration):
    """A person or a program needs `username` and `password`. A guest needs only `kind`."""

    forms = ({"username": str, "password": str}, {"kind": "guest"})
    kind = Choice(User.Kind.values, required=False, help_text="`person` by default. A `program` is shown as one.")
    password = NewPassword(required=False)
    language = Language(LANGUAGES, required=False, help_text="Of the mail that you get.")
    invitation = Text(
        max_length=500,
        required=False,
        allow_blank=True,
        help_text="The code or link of an invitation: to the site, or to a game, club or tournament, which you join.",
    )
    entropy = Text(
        max_length=64,
        required=False,
        allow_null=True,
        allow_blank=True,
        trim_whitespace=False,
        help_text="With an invitation to a game: a string of your own that is mixed into all its dice. It is public.",
    )

    def validate(self, attrs: dict[str, str]) -> dict[str, str]:
        if attrs.get("kind") == User.Kind.GUEST:
            text = ErrorText("not_for_guests", "A guest has none. Register later.")
            faults = {name: text for name in ("password", "email") if attrs.get(name)}
        else:
            faults = {name: REQUIRED for name in ("username", "password") if name not in attrs}
        if faults:
            raise FieldError(faults)
        return attrs


class PasswordChange(Input):
    current_password = Password()
    password = NewPassword()


class Deletion(Input):
    password = Password(allow_blank=True, default="")


class Credentials(Input):
    username = Text(max_length=addresses.MAX_EMAIL_LENGTH, help_text="The username, or the verified address.")
    password = Password()


class QuietHours(Input):
    start = TimeOfDay(help_text="Such as `22:00`, in the player's time zone.")
    end = TimeOfDay(help_text="At most 12 hours later.")

    def validate(self, attrs: dict[str, time]) -> dict[str, time]:
        if not are_valid_quiet_hours(attrs["start"], attrs["end"]):
            detail = ErrorText(
                "bad_quiet_hours",
                "Quiet hours last from a minute to {most} hours. Send null for none.",
                most=profiles.MAX_QUIET // timedelta(hours=1),
            )
            raise FieldError(detail)
        return attrs


class ProfileChanges(Input):
    username = Username(required=False)
    email = Email()
    timezone = Zone(required=False, help_text="An IANA zone, such as `Europe/Berlin`.")
    language = Language(LANGUAGES, required=False)
    quiet_hours = QuietHours(required=False, allow_null=True)
    digest_at = TimeOfDay(required=False, allow_null=True, help_text="When to mail one daily digest. Null for none.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "quiet_hours" in attrs:
            hours = attrs.pop("quiet_hours") or {}
            attrs.update(quiet_start=hours.get("start"), quiet_end=hours.get("end"))
        return attrs


class NewAddress(Input):
    email = Text(max_length=addresses.MAX_EMAIL_LENGTH, validators=[addresses.validate_address])


class VacationPlan(Input):
    days = Integer(1, DAYS_A_YEAR, required=False, help_text="From now. Without it, all that are left this year.")


class LinkToken(Input):
    token = Text(max_length=200, help_text="The end of the link in the mail.")


class ResetRequest(Input):
    email = Text(max_length=addresses.MAX_EMAIL_LENGTH)


class MailedCode(ResetRequest):
    code = Text(max_length=40, help_text="In any letter case, with or without its hyphen.")


class PasswordReset(LinkToken):
    password = NewPassword()
