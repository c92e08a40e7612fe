"""Signing in and out."""

import hashlib
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib.auth import authenticate
from django.core import signing
from django.db import DatabaseError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts import rate_limits
from accounts.models import Token, User
from perudo_api.common.database.reading import array, build, run, run_for_json
from perudo_api.common.database.statements import Query
from perudo_api.common.database.transactions import is_database_failure
from perudo_api.common.error_texts import ErrorText
from perudo_api.common.json_types import format_time
from perudo_api.common.problems import Problem, invalid_field, not_found, unauthenticated
from perudo_api.common.text import digest, name_key

MAX_TOKENS = 100
TICKET_SECONDS = 60
_NARROW_PREFIX = "perudo."
_USED_AT_PRECISION = timedelta(hours=1)
_WITH_ITS_USER = "accounts_token t JOIN accounts_user u ON u.id = t.user_id AND NOT u.leaving"
# A request that is refused for its token must not use up its owner's writes.
_MAY_WRITE = """(t.expires_at <= %s) IS NOT TRUE AND (t.scopes IS NULL OR t.scopes ?| %s::text[])
    AND NOT u.banned AND (u.suspended_until > %s) IS NOT TRUE"""
_NOT_COUNTED = Query("SELECT WHERE false")
_VERSIONS = """
    SELECT t.id::text, (
        SELECT (banned, suspended_until, leaving, t.expires_at <= %s)::text FROM accounts_user WHERE id = t.user_id)
    FROM accounts_token t WHERE t.id = ANY(%s::bigint[])"""


@dataclass(slots=True)
class ReadAhead:
    """A query of one value that a write needs. It runs in the statement that finds the token and counts the write."""

    query: Query
    scopes: tuple[str, ...] = ()  # A narrow token needs one of them.
    found: Any = None  # It stays None if the query finds nothing, or fails.
    writes: tuple[int, datetime] | None = None  # The user's count under the rate limit, and when it resets.


def sign_in(*, username: str, password: str, network: str, device: str) -> str:
    with limit_password_attempts(username, network):
        if (user := authenticate(username=username, password=password)) is None:
            detail = ErrorText(
                "wrong_credentials", "That username and password do not match. Check both, and try again."
            )
            raise unauthenticated(detail)
    return issue_token(user=user, device=device)


@contextmanager
def limit_password_attempts(username: str, network: str) -> Iterator[None]:
    """An attempt is counted before it is checked, or concurrent attempts would all pass the limit."""
    guesses = {"guess": f"{name_key(username)} {network}", "guess_from_anywhere": name_key(username)}
    for rate, who in guesses.items():
        rate_limits.count_request(rate, who)
    yield
    for rate, who in guesses.items():
        rate_limits.reset(rate, who)


def confirm_password(user: User, field: str, password: str) -> None:
    """Call it outside a transaction, since a rollback would undo the counting of a wrong attempt."""
    rate_limits.count_request("guess", user.pk)
    if not user.check_password(password):
        raise invalid_field(field, ErrorText("wrong_password", "Give your current password."))
    rate_limits.reset("guess", user.pk)


def issue_token(*, user: User, device: str = "", sign_up_key: str = "") -> str:
    """Past MAX_TOKENS the oldest device is signed out. An error would lock out a user who has lost them all."""
    token = secrets.token_urlsafe(32)
    with transaction.atomic():
        User.objects.require_not_leaving(user)
        Token.objects.create(user=user, digest=digest(token), device=device, sign_up_key=sign_up_key)
    if settings.RATE_LIMITS:
        for oldest in devices(user).order_by("-pk")[MAX_TOKENS:]:
            sign_out(token=oldest)
    return token


def new_narrow_token() -> str:
    return _NARROW_PREFIX + secrets.token_urlsafe(32)


def stored_form(text: str) -> str:
    """A narrow token has a hash of its own, so that a release that knows no scopes cannot take it for a device's."""
    return (
        hashlib.sha3_256(text.encode(errors="replace")).hexdigest() if text.startswith(_NARROW_PREFIX) else digest(text)
    )


def devices(user: User) -> QuerySet[Token]:
    return user.tokens.filter(scopes__isnull=True)


def lock_user_of(token: Token) -> User:
    """Call it before granting access, so that a token that a new password has just revoked leaves no successor."""
    user = User.objects.lock(token.user)
    _token("id", str(token.pk))
    return user


def sign_out(*, token: Token) -> None:
    """A device that is signed out gets no more pushes."""
    with transaction.atomic():
        token.user.endpoints.filter(device=token.pk).delete()
        token.delete()


def revoke(*, user: User, public_id: UUID) -> None:
    if not (token := devices(user).filter(public_id=public_id).first()):
        raise not_found(ErrorText("unknown_device", "You have no such device."))
    sign_out(token=token)


def find_token(text: str, ahead: ReadAhead | None = None) -> Token:
    key, now = stored_form(text), timezone.now()
    token = _token_reading_ahead(key, ahead, now) if ahead else _token("digest", key)
    if token.sign_up_key:
        _end_sign_up_retries(token)
    if now - token.used_at > _USED_AT_PRECISION:
        Token.objects.filter(pk=token.pk).update(used_at=now)
    return token


def _end_sign_up_retries(token: Token) -> None:
    with transaction.atomic():
        answers = lock_user_of(token).tokens.filter(sign_up_key=token.sign_up_key)
        answers.exclude(pk=token.pk).delete()
        answers.update(sign_up_key="")


def require_valid_token(token_id: int) -> Token:
    token = _token("id", str(token_id))
    require_not_banned(token.user)
    return token


def versions(token_ids: list[str]) -> dict[str, object]:
    """Open streams poll these, and end when their token is revoked or expires, or their user is banned or deleted."""
    return dict(run(_VERSIONS, timezone.now(), array(token_ids)))


def require_not_banned(user: User) -> None:
    if not user.is_banned_or_suspended(timezone.now()):
        return
    advice = ErrorText("see_sanctions", "/me/sanctions says why. You can appeal, and export or delete the account.")
    if user.banned:
        detail = ErrorText("banned", "This account is banned. {advice}", advice=advice)
    else:
        until = format_time(user.suspended_until)
        detail = ErrorText("suspended", "This account is suspended until {until}. {advice}", until=until, advice=advice)
    problem = Problem(403, "banned", detail)
    problem.language = user.language
    raise problem


def issue_ticket(token: Token) -> str:
    return signing.TimestampSigner(salt="ticket").sign(str(token.pk))


def redeem_ticket(ticket: str) -> Token:
    try:
        return require_valid_token(int(signing.TimestampSigner(salt="ticket").unsign(ticket, max_age=TICKET_SECONDS)))
    except signing.BadSignature:
        detail = ErrorText("bad_ticket", "This ticket is wrong or too old. Get a new one from POST /tickets.")
        raise unauthenticated(detail) from None


def _token(column: str, value: str) -> Token:
    return _valid(
        run_for_json(f"SELECT json_build_array(t, u)::text FROM {_WITH_ITS_USER} WHERE t.{column} = %s", value)
    )


def _token_reading_ahead(key: str, ahead: ReadAhead, now: datetime) -> Token:
    counting = rate_limits.counting_query("write") if settings.RATE_LIMITS else _NOT_COUNTED
    statement = f"""
        WITH requester AS (SELECT t, u, t.user_id FROM {_WITH_ITS_USER} WHERE t.digest = %s AND {_MAY_WRITE}),
        writes AS ({counting.sql}), ahead AS ({ahead.query.sql})
        SELECT json_build_array(t, u, (SELECT w FROM writes w), (TABLE ahead))::text FROM requester"""
    try:
        rows = run_for_json(statement, key, now, array(ahead.scopes), now, *counting.values, *ahead.query.values)
    except DatabaseError as error:
        if is_database_failure(error):
            raise
        rows = []  # The view then meets the error itself, and knows whose write has failed.
    if not rows:
        return _token("digest", key)
    writes, ahead.found = rows[0][2:]
    ahead.writes = writes and (writes["count"], datetime.fromisoformat(writes["resets_at"]))
    return _valid(rows)


def _valid(rows: list[Any]) -> Token:
    for token, user, *_ in rows:
        found = build(Token, token, user=build(User, user))
        if found.expires_at and found.expires_at <= timezone.now():
            raise unauthenticated(ErrorText("token_expired", "This token has expired. Get a new one."))
        return found
    raise unauthenticated(ErrorText("unknown_token", "This token is unknown, or was signed out. Sign in again."))
