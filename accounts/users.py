"""Finding a user, and showing one."""

from typing import Any

from accounts.models import User
from perudo_api.common.problems import not_found
from perudo_api.common.text import name_key


def find_user(username: str) -> User | None:
    return (
        User.objects.filter(username_key=name_key(username), leaving=False).first() if username.isprintable() else None
    )


def get_user_or_404(username: str) -> User:
    if user := find_user(username):
        return user
    raise not_found("Nobody has this name. Check its spelling.")


def user_json(user: User | None) -> dict[str, Any] | None:
    """All that others are shown of a user."""
    return {"id": str(user.id), "username": user.username, "kind": user.kind} if user and not user.leaving else None
