"""What clients are told about their own account, and its description for the schema."""

from typing import Any

from django.utils import timezone
from rest_framework import serializers

from accounts.api.inputs import QuietHours
from accounts.models import Token, User
from accounts.vacations import days_left, is_away
from perudo_api.common.json_types import format_time
from perudo_api.outbox.models import Mailbox


def account_json(user: User) -> dict[str, Any]:
    now = timezone.now()
    quiet_hours = None
    if user.quiet_start is not None and user.quiet_end is not None:
        quiet_hours = {"start": f"{user.quiet_start:%H:%M}", "end": f"{user.quiet_end:%H:%M}"}
    bounced = (
        Mailbox.objects.filter(key=user.email_key, bounced_at__isnull=False).first() if user.email_verified else None
    )
    return {
        "id": str(user.id),
        "username": user.username,
        "kind": user.kind,
        "email": user.email or None,
        "email_verified": user.email_verified,
        "email_bounce": bounced and {"at": format_time(bounced.bounced_at), "detail": bounced.bounce_detail},
        "timezone": user.timezone,
        "language": user.language,
        "quiet_hours": quiet_hours,
        "vacation": {
            "until": format_time(user.vacation_until) if is_away(user, now) else None,
            "days_left": days_left(user, now),
        },
    }


def device_json(token: Token, current: Token) -> dict[str, Any]:
    times = {"created_at": format_time(token.created_at), "used_at": format_time(token.used_at)}
    return {"id": str(token.public_id), "name": token.device, "current": token == current, **times}


class Device(serializers.Serializer[Any]):
    id = serializers.CharField()
    name = serializers.CharField(help_text="Its User-Agent when it signed in.")
    current = serializers.BooleanField()
    created_at = serializers.DateTimeField()
    used_at = serializers.DateTimeField(help_text="To the hour.")


class Ticket(serializers.Serializer[Any]):
    ticket = serializers.CharField()
    expires_in = serializers.IntegerField(help_text="Seconds. A stream that it has opened stays open.")


class PublicUser(serializers.Serializer[Any]):
    id = serializers.CharField()
    username = serializers.CharField()
    kind = serializers.ChoiceField(User.Kind.values)


class Vacation(serializers.Serializer[Any]):
    until = serializers.DateTimeField(allow_null=True, help_text="Null unless the player is away.")
    days_left = serializers.IntegerField(help_text="Of this year's, after those that are planned.")


class Bounce(serializers.Serializer[Any]):
    at = serializers.DateTimeField()
    detail = serializers.CharField()


class Account(PublicUser):
    email = serializers.CharField(allow_null=True)
    email_verified = serializers.BooleanField()
    email_bounce = Bounce(allow_null=True, help_text="If set, no mail is sent until the address is verified again.")
    timezone = serializers.CharField()
    language = serializers.CharField()
    quiet_hours = QuietHours(allow_null=True)
    vacation = Vacation()


class IssuedToken(serializers.Serializer[Any]):
    token = serializers.CharField(help_text="Shown this once.")


class AccountWithToken(IssuedToken, Account):
    pass
