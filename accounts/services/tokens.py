"""Signing in and out."""

import hashlib
import secrets

from django.conf import settings
from django.contrib.auth import authenticate

from accounts.models import Token, User
from perudo_api.common.problems import unauthenticated

MAX_TOKENS = 100


def sign_in(*, username: str, password: str) -> str:
    user = authenticate(username=username, password=password)
    if user is None:
        raise unauthenticated("That username and password do not match. Check both, and try again.")
    return issue_token(user=user)


def issue_token(*, user: User) -> str:
    """Past MAX_TOKENS the oldest device is signed out. A refusal would lock out a user who has lost them all."""
    token = secrets.token_urlsafe(32)
    Token.objects.create(user=user, digest=_digest(token))
    if settings.RATE_LIMITS:
        Token.objects.filter(pk__in=user.tokens.order_by("-pk").values("pk")[MAX_TOKENS:]).delete()
    return token


def find_token(token: str) -> Token | None:
    try:
        return Token.objects.select_related("user").get(digest=_digest(token))
    except Token.DoesNotExist:
        return None


def _digest(token: str) -> str:
    # A token is 256 random bits, so it needs no salt and no slow hash.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
