"""Signing in and out."""

import secrets

from django.conf import settings
from django.contrib.auth import authenticate
from django.db import transaction

from accounts.models import Token, User
from perudo_api.common.problems import unauthenticated
from perudo_api.common.text import digest

MAX_TOKENS = 100


def sign_in(*, username: str, password: str) -> str:
    user = authenticate(username=username, password=password)
    if user is None:
        raise unauthenticated("That username and password do not match. Check both, and try again.")
    return issue_token(user=user)


def issue_token(*, user: User) -> str:
    """Past MAX_TOKENS the oldest device is signed out. A refusal would lock out a user who has lost them all."""
    token = secrets.token_urlsafe(32)
    Token.objects.create(user=user, digest=digest(token))
    if settings.RATE_LIMITS:
        for oldest in user.tokens.order_by("-pk")[MAX_TOKENS:]:
            sign_out(token=oldest)
    return token


def sign_out(*, token: Token) -> None:
    """A device that is signed out gets no more pushes."""
    with transaction.atomic():
        token.user.endpoints.filter(device=token.pk).delete()
        token.delete()


def find_token(token: str) -> Token | None:
    try:
        return Token.objects.select_related("user").get(digest=digest(token))
    except Token.DoesNotExist:
        return None
