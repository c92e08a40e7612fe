"""Reply addresses. Players reply to emails that are months old, so the format must never change."""

import re

from django.conf import settings

from accounts.models import User
from games.models import Game, Invitation, ReplyAddress
from perudo_api.common.text import digest, new_code

_TOKEN_LENGTH = 22  # 110 bits, in a case-insensitive alphabet.
# The domain is not checked: mail sent to a previous domain may still be forwarded here.
_ADDRESS = re.compile(rf"play-([0-9a-z]{{{_TOKEN_LENGTH}}})@[^@]+")


def new_reply_address(
    game: Game, user: User | None, *, shows_position: bool, invitation: Invitation | None = None
) -> str:
    """Only an email that shows the position can be answered with a move, so only then is the turn stored."""
    token = new_code(_TOKEN_LENGTH)
    seen = {"turn": game.turn, "round_number": game.round_number} if shows_position else {}
    ReplyAddress.objects.create(digest=digest(token), game=game, user=user, invitation=invitation, **seen)
    return f"play-{token}@{settings.MAIL_DOMAIN}"


def find_reply_address(address: str) -> ReplyAddress | None:
    found = _ADDRESS.fullmatch(address.strip().strip("<>").lower())
    # Loaded together, since any of these rows may be deleted with an account before a later query.
    addresses = ReplyAddress.objects.select_related("user", "invitation__inviter")
    return addresses.filter(digest=digest(found[1])).first() if found else None
