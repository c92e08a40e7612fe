"""Making and changing an account."""

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count
from typing import Any

from django.db import IntegrityError, transaction

from accounts.models import User
from accounts.services.addresses import ask_to_verify
from accounts.services.tokens import issue_token
from perudo_api.common.problems import invalid_field
from perudo_api.common.text import name_key
from perudo_api.common.words import LANGUAGES


def sign_up(*, username: str, password: str, email: str = "", language: str = LANGUAGES[0]) -> tuple[User, str]:
    """Return the new user and their first token."""
    with _claiming_a_username():
        user = User.objects.create_user(username, password, email=email, language=language)
        ask_to_verify(user=user)
        return user, issue_token(user=user)


def account_for_address(*, address: str, language: str, zone: str) -> User:
    """Return the account of an address whose owner has proved it. A new one has no password, and is named after it."""
    if user := User.objects.filter(email_key=name_key(address), email_verified=True).first():
        return user
    stem = (re.findall(r"[A-Za-z]{2,20}", address.partition("@")[0]) or ["player"])[0]
    names = chain([stem], (f"{stem}{secrets.randbelow(10 ** min(digits, 9))}" for digits in count(2)))
    name = next(name for name in names if not User.objects.filter(username_key=name_key(name)).exists())
    return User.objects.create_user(name, email=address, email_verified=True, language=language, timezone=zone)


def change_profile(*, user: User, changes: dict[str, Any]) -> User:
    """`changes` holds new values by field. Running games follow them only through `games.services.schedules`."""
    with _claiming_a_username():
        user = User.objects.lock(user)
        moved = name_key(changes.get("email", user.email)) != user.email_key
        user.email_verified &= not moved
        for field, value in changes.items():
            setattr(user, field, value)
        user.save()
        if moved:
            ask_to_verify(user=user)
    return user


@contextmanager
def _claiming_a_username() -> Iterator[None]:
    try:
        with transaction.atomic():
            yield
    except IntegrityError as error:
        if "username" not in str(error).partition("\n")[0]:
            raise
        raise invalid_field("username", "This name is taken. Choose another.") from None
