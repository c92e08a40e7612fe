"""Links that verify an address, reset a password, sign in, or confirm or undo a change of address, and their emails."""

import secrets
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils import timezone, translation
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _

from accounts import rate_limits
from accounts.models import MailedLink, User
from accounts.tokens import issue_token
from perudo_api.common.error_texts import ErrorText
from perudo_api.common.problems import Problem, conflict, invalid_field, rate_limited
from perudo_api.common.text import digest, name_key, new_code, read_code
from perudo_api.outbox.enqueue import enqueue
from perudo_api.outbox.mailboxes import clear_bounce, within_recipient_quota, within_sender_quota
from perudo_api.outbox.messages import Buttons, Drop, Email, Part, block, subject_line
from perudo_api.outbox.models import Channel, Notification

LINK_LIFE = {
    "verify": timedelta(days=7),
    "reset": timedelta(hours=2),
    "signin": timedelta(minutes=30),
    "delete": timedelta(hours=2),
    "address": timedelta(hours=2),
}
UNDO_LIFE = timedelta(days=7)
CODE_LENGTH = 8
_CODE_SENTENCE = _("Or type this code where you asked for the link: {code}")

# The title, text, button label and footnote of each kind.
_SENTENCES = {
    "verify": (
        _("Confirm your address"),
        _(
            "The {site} account {name} has given this address. "
            "Confirm it to be told when it is your turn, and to play by replying."
        ),
        _("Confirm my address"),
        _(
            "The link works for a week. "
            "If this account is not yours, do nothing, and you will get no mail about its games."
        ),
    ),
    "reset": (
        _("Set a new password"),
        _("Someone has asked to set a new password for your {site} account, {name}."),
        _("Choose a password"),
        _("The link works once, for two hours. If it was not you, do nothing, and nothing will change."),
    ),
    "signin": (
        _("Sign in"),
        _(
            "Someone has asked to sign in to your {site} account, {name}. "
            "If it was you, open this link, or copy it into the app that asked."
        ),
        _("Your sign-in link"),
        _("The link works once, for half an hour. Give it to nobody else. If it was not you, do nothing."),
    ),
    "delete": (
        _("Delete your account"),
        _("Someone has asked to delete your {site} account, {name}."),
        _("Go on to delete it"),
        _("The link works for two hours. If it was not you, do nothing, and nothing will change."),
    ),
    "address": (
        _("Change your address"),
        _("Someone has asked to change the address of your {site} account, {name}, to {address}."),
        _("Go on to change it"),
        _(
            "The link works once, for two hours. If it was not you, do not use it, and change your password: "
            "someone else is signed in as you."
        ),
    ),
    "moved": (
        _("Your address was changed"),
        _(
            "The {site} account {name} no longer uses this address. If that was not your doing, take the account back: "
            "this address returns, you choose a new password, and every device is signed out."
        ),
        _("Take my account back"),
        _("The link works once, for a week. If you made the change yourself, do nothing."),
    ),
}


def send_verification(*, user: User) -> bool:
    """Return whether an email will be sent. Over the daily quota none is, but signing up must still succeed."""
    return bool(user.email) and send_mail(user=user, purpose="verify")


def resend_verification(*, user: User) -> None:
    if not user.email:
        raise invalid_field("email", ErrorText("no_address", "Your account has no address. Set one with PATCH /me."))
    if not send_verification(user=user):
        detail = ErrorText(
            "too_many_link_mails",
            "Enough of these mails have been sent today. Look in your spam folder, or try tomorrow.",
        )
        raise rate_limited(detail, 3600)


def mail_link_to(*, address: str, purpose: str) -> None:
    """It returns the same whether or not the address is known, so as not to reveal who has an account."""
    if (user := User.objects.owner_of(name_key(address))) and not user.leaving:
        send_mail(user=user, purpose=purpose)


def new_link(user: User, purpose: str, new_address: str = "") -> str:
    token = _store_link(user, purpose, user.email_key, timezone.now() + LINK_LIFE[purpose], new_address=new_address)
    return f"{settings.SITE_URL}/{purpose}/{token}"


def undo_link(user: User, *, address_key: str, moved_at: datetime) -> str:
    """Return a reset link for an address that was replaced. The change may have been made with a stolen token."""
    return f"{settings.SITE_URL}/reset/{_store_link(user, 'undo', address_key, moved_at + UNDO_LIFE)}"


def user_of_link(token: str, purpose: str, *, lock: bool = False) -> User:
    return find_link(token, purpose, lock=lock).user


def revoke_links(*, user: User) -> None:
    """Revoke the links that would bypass a new password. Undo links stay, or a thief could revoke the owner's."""
    user.links.exclude(purpose__in=["verify", "undo"]).delete()
    user.authorization_codes.all().delete()


def _store_link(
    user: User, purpose: str, address_key: str, expires_at: datetime, token: str = "", new_address: str = ""
) -> str:
    token = token or secrets.token_urlsafe(24)
    user.links.create(
        purpose=purpose, digest=digest(token), address_key=address_key, expires_at=expires_at, new_address=new_address
    )
    return token


def find_link(token: str, purpose: str, *, lock: bool = False) -> MailedLink:
    token = token.rstrip("/").rpartition("/")[2]  # People paste the whole link.
    purposes = [purpose, "undo"] if purpose == "reset" else [purpose]
    links = MailedLink.objects.filter(digest=digest(token), purpose__in=purposes, expires_at__gt=timezone.now())
    with suppress(MailedLink.DoesNotExist, User.DoesNotExist):
        link = links.select_related("user").get(user__leaving=False)
        link.user = User.objects.lock(link.user) if lock else link.user
        # Query again, since another request may have used the link before we got the lock.
        if links.filter(Q(purpose="undo") | Q(address_key=link.user.email_key)).exists():
            return link
    raise invalid_field("token", ErrorText("bad_link", "This link is wrong, used or too old. Ask for a new one."))


def verify(*, token: str) -> User:
    try:
        with transaction.atomic():
            user = user_of_link(token, "verify", lock=True)
            user.email_verified = True
            user.save()
            clear_bounce(user.email)
    except IntegrityError:  # Whoever has the link owns the address, so this reveals nothing to a stranger.
        detail = ErrorText("address_in_use", "Another account has this address. Reset its password to get in.")
        raise conflict("address_in_use", detail) from None
    return user


def reset_password(*, token: str, password: str) -> None:
    """Also sign out every device and delete every endpoint, since an intruder may have added some."""
    with transaction.atomic():
        link = find_link(token, "reset", lock=True)
        user = link.user
        if link.purpose == "undo":
            _restore_address(link)
        user.set_password(password)
        user.save()
        revoke_links(user=user)
        user.tokens.all().delete()
        user.endpoints.all().delete()
        clear_bounce(user.email)


def _restore_address(link: MailedLink) -> None:
    """This also undoes every later change, so that a thief who changed the address twice has no working undo link."""
    user = link.user
    user.email, user.email_verified = link.address_key, User.objects.owner_of(link.address_key) in (None, user)
    user.links.filter(purpose="undo", expires_at__gte=link.expires_at).delete()
    user.extra_addresses.filter(created_at__gte=link.expires_at - UNDO_LIFE).delete()
    # The rows stay, since they count towards the daily quotas.
    later = user.notifications.filter(kind="moved", created_at__gte=link.expires_at - UNDO_LIFE)
    later.update(data={"undone": True})


def sign_in_by_link(*, token: str, device: str) -> str:
    with transaction.atomic():
        user = user_of_link(token, "signin", lock=True)
        user.links.filter(purpose="signin").delete()
        return issue_token(user=user, device=device)


def sign_in_by_code(*, address: str, code: str, device: str) -> str:
    """An attempt is counted first, and for an unknown address too, so the limit reveals nothing."""
    key = name_key(address)
    rate_limits.count_request("code", key)
    try:
        token = sign_in_by_link(token=_token_of_code(key, read_code(code)), device=device)
    except Problem:
        detail = ErrorText("bad_code", "This code is wrong, used or too old. Ask for a new one.")
        raise invalid_field("code", detail) from None
    rate_limits.reset("code", key)
    return token


def _new_sign_in_code(user: User) -> str:
    code, expires_at = new_code(CODE_LENGTH), timezone.now() + LINK_LIFE["signin"]
    _store_link(user, "signin", user.email_key, expires_at, _token_of_code(user.email_key, code))
    return f"{code[:4]}-{code[4:]}".upper()


def _token_of_code(address_key: str, code: str) -> str:
    """A code is stored as a link. The secret key keeps so short a code from being found by its hash."""
    return salted_hmac("sign-in code", ascii((address_key, code)), algorithm="sha256").hexdigest()


def send_mail(*, user: User, purpose: str, data: dict[str, Any] | None = None) -> bool:
    with transaction.atomic():
        allowed = within_sender_quota(kind=purpose, asked_by=user.pk)
        allowed = allowed and within_recipient_quota(kind=purpose, asked_by=user.pk, address=user.email)
        if allowed:
            asked = {"address": user.email, "address_key": user.email_key, "asked_by": user.pk}
            enqueue([Notification(user=user, kind=purpose, channel=Channel.MAIL, data=data or {}, **asked)])
    return allowed


def compose_email(notification: Notification) -> Email:
    """These emails are urgent, so they are sent even in quiet hours and after a bounce."""
    user, kind = notification.user, notification.kind
    if user is None or (kind in LINK_LIFE and user.email_key != notification.address_key):
        raise Drop("Your address has changed.")
    if notification.data.get("undone"):
        raise Drop("The change was undone.")
    names = {"site": settings.SITE_NAME, "name": user.username, "address": notification.data.get("new_address")}
    with translation.override(user.language):
        title, text, button, note = (sentence.format(**names) for sentence in _SENTENCES[kind])
        code = [block("text", _CODE_SENTENCE.format(code=_new_sign_in_code(user)))] if kind == "signin" else []
    parts: list[Part] = [
        block("heading", title),
        block("text", text),
        Buttons([(button, _link_for_email(user, notification))]),
        *code,
        block("note", note),
    ]
    return Email(subject_line(title.lower()), parts, user.language)


def _link_for_email(user: User, notification: Notification) -> str:
    if notification.kind in LINK_LIFE:
        return new_link(user, notification.kind, notification.data.get("new_address", ""))
    return undo_link(user, address_key=notification.address_key, moved_at=notification.created_at)
