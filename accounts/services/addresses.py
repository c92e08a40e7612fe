"""What a link in a mail can do: verify its address, set a new password, or sign in."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils import timezone

from accounts.models import MailedLink, User
from accounts.services.tokens import issue_token
from perudo_api.common.problems import conflict, invalid_field, rate_limited
from perudo_api.common.text import digest, name_key
from perudo_api.outbox.mailboxes import forget_bounce, may_ask, may_send
from perudo_api.outbox.models import Channel, Notification
from perudo_api.outbox.posting import post

LINK_LIFE = {
    "verify": timedelta(days=7),
    "reset": timedelta(hours=2),
    "signin": timedelta(minutes=30),
    "delete": timedelta(hours=2),
}


def ask_to_verify(*, user: User) -> bool:
    """Return whether a mail will go. Past the ration none does, which must not stop anyone from signing up."""
    return bool(user.email) and send_mail(user=user, purpose="verify")


def ask_again(*, user: User) -> None:
    if not user.email:
        raise invalid_field("email", "Your account has no address. Set one with PATCH /me.")
    if not ask_to_verify(user=user):
        raise rate_limited(
            "Enough of these mails have been sent today. Look in your spam folder, or try tomorrow.", 3600
        )


def mail_link_to(*, address: str, purpose: str) -> None:
    """It says nothing either way, or it would tell who has an account."""
    if user := User.objects.owner_of(name_key(address)):
        send_mail(user=user, purpose=purpose)


def new_link(user: User, purpose: str) -> str:
    token = secrets.token_urlsafe(24)
    expires_at = timezone.now() + LINK_LIFE[purpose]
    user.links.create(purpose=purpose, digest=digest(token), address_key=user.email_key, expires_at=expires_at)
    return f"{settings.SITE_URL}/{purpose}/{token}"


def link_holder(token: str, purpose: str, *, lock: bool = False) -> User:
    token = token.rstrip("/").rpartition("/")[2]  # People paste the whole link.
    links = MailedLink.objects.filter(digest=digest(token), purpose=purpose, expires_at__gt=timezone.now())
    if link := links.select_related("user").first():
        user = User.objects.lock(link.user) if lock else link.user
        if links.filter(address_key=user.email_key).exists():  # Asked again: it may have been used meanwhile.
            return user
    raise invalid_field("token", "This link is wrong, used or too old. Ask for a new one.")


def verify(*, token: str) -> User:
    try:
        with transaction.atomic():
            user = link_holder(token, "verify", lock=True)
            user.email_verified = True
            user.save()
            forget_bounce(user.email)
    except IntegrityError:  # Whoever holds the link owns the address, so they may be told.
        raise conflict("address_in_use", "Another account has this address. Reset its password to get in.") from None
    return user


def reset_password(*, token: str, password: str) -> None:
    """Whoever else had got in is put out: every device, and every endpoint that they may have added."""
    with transaction.atomic():
        user = link_holder(token, "reset", lock=True)
        user.set_password(password)
        user.save()
        user.links.exclude(purpose="verify").delete()
        user.tokens.all().delete()
        user.endpoints.all().delete()
        forget_bounce(user.email)


def sign_in_by_link(*, token: str, device: str) -> str:
    with transaction.atomic():
        user = link_holder(token, "signin", lock=True)
        user.links.filter(purpose="signin").delete()
        return issue_token(user=user, device=device)


def send_mail(*, user: User, purpose: str) -> bool:
    with transaction.atomic():
        allowed = may_ask(kind=purpose, asked_by=user.pk) and may_send(
            kind=purpose, asked_by=user.pk, address=user.email
        )
        if allowed:
            asked = {"address": user.email, "address_key": user.email_key, "asked_by": user.pk}
            post([Notification(user=user, kind=purpose, channel=Channel.MAIL, **asked)])
    return allowed
