"""Creating and changing an account."""

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db import IntegrityError, transaction

from accounts import registration
from accounts.addresses import find_owner
from accounts.links import revoke_links, send_mail, send_verification
from accounts.models import Token, User
from accounts.names import looks
from accounts.tokens import confirm_password, issue_token, sign_out
from perudo_api.common.error_texts import ErrorText
from perudo_api.common.problems import conflict, forbidden, invalid_field
from perudo_api.common.text import name_key

MAX_QUIET = timedelta(hours=12)


def sign_up(
    *,
    username: str = "",
    password: str | None = None,
    device: str,
    sign_up_key: str = "",
    invitation: str = "",
    entropy: str | None = None,
    **fields: Any,
) -> tuple[User, str]:
    """Return the new user and their first token. Only a guest may have no name and no password."""
    with _claiming_a_username():
        kind = fields.get("kind", User.Kind.PERSON)
        admission = registration.admit(guest=kind == User.Kind.GUEST, invitation=invitation)
        if admission.address and kind == User.Kind.PERSON:
            fields |= _invited_address(admission.address, fields.get("email", ""))
        user = User.objects.create_user(username or free_name("guest", digits=5), password, **fields)
        admission.accept(user, entropy)
        if not user.email_verified:
            send_verification(user=user)
        return user, issue_token(user=user, device=device, sign_up_key=sign_up_key)


def _invited_address(invited: str, given: str) -> dict[str, object]:
    """The address that an invitation was mailed to needs no verifying, unless the user wants another."""
    if name_key(given) not in ("", name_key(invited)) or find_owner(invited):
        return {}
    return {"email": given or invited, "email_verified": True}


def account_for_address(*, address: str, language: str, zone: str, invited: bool = False) -> User:
    """Get or create the account of an address that is known to be the caller's. A new one has no password.

    `invited` means that the caller's transaction goes on to accept a member's invitation to that address.
    """
    if user := User.objects.owner_of(name_key(address)):
        return user
    registration.admit_address(address, invited=invited)
    name = free_name((re.findall(r"[A-Za-z]{2,20}", address.partition("@")[0]) or ["player"])[0], digits=0)
    return User.objects.create_user(name, email=address, email_verified=True, language=language, timezone=zone)


def change_profile(*, user: User, changes: dict[str, Any], confirmed: bool = False) -> User:
    """`changes` has new values by field. To update running games too, go through `games.players.availability`.

    `confirmed` means that the user has given their password, or opened a link in their mail.
    """
    with _claiming_a_username():
        user = User.objects.lock(user)
        if looks(changes.get("username", "")) in user.barred_names:
            detail = ErrorText("name_barred", "A moderator has taken this name away. Choose another.")
            raise invalid_field("username", detail, reason="barred_name")
        moved = changes.get("email", user.email).lower() != user.email.lower()
        if moved and user.kind == User.Kind.GUEST and "kind" not in changes:
            detail = ErrorText(
                "guest_has_no_address", "A guest has no address. Become a full account with POST /me/registration."
            )
            raise invalid_field("email", detail)
        if moved and user.email_verified and not user.has_usable_password():
            detail = ErrorText("only_way_in", "This address is your only way in. Set a password first, by a reset.")
            raise invalid_field("email", detail, reason="only_way_in")
        if user.email_protected and not confirmed and changes.get("email", user.email) != user.email:
            detail = ErrorText("email_protected", "Your address is protected. Change it with POST /me/email.")
            raise forbidden(detail, reason="email_protected")
        if moved and user.email_verified:  # Warn the old address, in case the token was stolen.
            send_mail(user=user, purpose="moved")
        user.email_verified &= not moved
        for field, value in changes.items():
            setattr(user, field, value)
        user.save()
        if moved:
            send_verification(user=user)
    return user


def are_valid_quiet_hours(start: time, end: time) -> bool:
    length = (datetime.combine(date.min, end) - datetime.combine(date.min, start)) % timedelta(days=1)
    return timedelta() < length <= MAX_QUIET


def register(*, user: User, password: str, **changes: str) -> User:
    """Make a guest a full account, with all their games."""
    with transaction.atomic():
        if User.objects.lock(user).kind != User.Kind.GUEST:
            raise conflict("not_offered", ErrorText("already_registered", "This is a full account already."))
        user.set_password(password)
        return change_profile(user=user, changes={**changes, "kind": User.Kind.PERSON, "password": user.password})


def require_a_password(user: User) -> None:
    if not user.has_usable_password():
        detail = ErrorText("no_password", "You have no password. Set one by a reset or, as a guest, by registering.")
        raise conflict("not_offered", detail, reason="no_password")


def change_password(*, token: Token, current_password: str, password: str) -> None:
    """Every other device is signed out, and every narrow token revoked, since a thief may have made some."""
    user = token.user
    require_a_password(user)
    confirm_password(user, "current_password", current_password)
    user.set_password(password)
    with transaction.atomic():
        User.objects.lock(user)
        user.save(update_fields=["password"])
        revoke_links(user=user)
        for other in user.tokens.exclude(pk=token.pk):
            sign_out(token=other)


def free_name(stem: str, *, digits: int) -> str:
    while True:
        name = stem + "".join(secrets.choice("23456789") for _ in range(min(digits, 10)))
        if not User.objects.filter(username_looks=looks(name)).exists():
            return name
        digits += 1


@contextmanager
def _claiming_a_username() -> Iterator[None]:
    try:
        with transaction.atomic():
            yield
    except IntegrityError as error:
        if "username" not in str(error).partition("\n")[0]:
            raise
        detail = ErrorText("name_taken", "This name, or one that looks like it, is taken. Choose another.")
        raise invalid_field("username", detail) from None
