"""Making and changing an account."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import IntegrityError, transaction

from accounts.models import User
from accounts.names import name_key
from accounts.services.tokens import issue_token
from perudo_api.common.problems import invalid_field


def sign_up(*, username: str, password: str, email: str = "") -> tuple[User, str]:
    """Return the new user and their first token."""
    with _claiming_a_username():
        user = User.objects.create_user(username, password, email=email)
        return user, issue_token(user=user)


def lock_user(user: User) -> User:
    return User.objects.select_for_update(no_key=True).get(pk=user.pk)


def change_profile(*, user: User, changes: dict[str, Any]) -> User:
    """`changes` holds new values by field. Running games follow them only through `games.services.schedules`."""
    with _claiming_a_username():
        user = lock_user(user)
        if name_key(changes.get("email", user.email)) != user.email_key:
            user.email_verified = False
        for field, value in changes.items():
            setattr(user, field, value)
        user.save()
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
