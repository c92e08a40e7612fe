"""Reply addresses. Players reply to emails that are months old, so a format must never be dropped."""

import re
from typing import Any, TypedDict, cast

from django.conf import settings

from accounts.models import User
from games.models import Game, Invitation, ReplyAddress
from perudo_api.common.database.reading import new_row
from perudo_api.common.database.writing import store
from perudo_api.common.mailbox.servers import plus_address
from perudo_api.common.text import digest, new_code

_TOKEN_LENGTH = 22  # 110 bits, in a case-insensitive alphabet.
# The domain is not checked: mail sent to a previous domain may still be forwarded here.
_ADDRESS = re.compile(rf"(?:[^@]+\+)?play-([0-9a-z]{{{_TOKEN_LENGTH}}})@[^@]+")


class GroupContext(TypedDict, total=False):
    """The ids of the club or the tournament that an email was about."""

    club: str
    tournament: str
    invitation: str  # The invitation to it, which a yes accepts.
    offers_entry: bool  # A yes joins the tournament, with no invitation.


class ReplyContext(TypedDict, total=False):
    """What an email was about, besides its game and position. It is stored, so a key must keep its meaning."""

    asks: dict[str, Any]  # The command that a yes carries out, in the form of `questions.to_json`.
    chat: str  # The chat message that goes with that command.
    answered: bool  # A yes or a no has come.
    ending: str  # A hash of the last words of the mail that this one answers.
    signature: str  # The same, once the reply has shown that those words are a signature.
    language: str  # The language of an email to someone who has no account and no invitation to a game.
    pause_until: str  # The end of the pause that the email proposed.
    sanction: str  # The id of the sanction that the email announced.
    group: GroupContext
    games: list[str]  # In a list of games, the key of each game's own reply address.
    turns: list[int]  # The numbers, from 1, of those games whose position it showed.


def new_reply_address(
    game: Game | None,
    user: User | None,
    *,
    shows_position: bool,
    invitation: Invitation | None = None,
    recipient: str = "",
    context: ReplyContext | None = None,
) -> str:
    """Only an email that shows the position can be answered with a move, so only then is the turn stored."""
    tag, account = f"play-{new_code(_TOKEN_LENGTH)}", settings.MAIL_ACCOUNT
    address = plus_address(account.address, tag) if account else f"{tag}@{settings.MAIL_DOMAIN}"
    seen = {"turn": game.turn, "round_number": game.round_number} if game and shows_position else {}
    owner = {"user": user, "invitation": invitation, "recipient": recipient}
    store(new=[new_row(ReplyAddress, digest=key_of(address), game=game, context=context or None, **owner, **seen)])
    return address


def key_of(address: str) -> str:
    """Return the primary key under which a reply address would be stored, or "" if it is not one."""
    found = _ADDRESS.fullmatch(address.strip().strip("<>").lower())
    return digest(found[1]) if found else ""


def find_reply_address(address: str) -> ReplyAddress | None:
    key = key_of(address)
    return load_reply_address(key) if key else None


def load_reply_address(key: str) -> ReplyAddress | None:
    # Loaded together, since any of these rows may be deleted with an account before a later query.
    return ReplyAddress.objects.select_related("user", "invitation__inviter").filter(digest=key).first()


def context_of(address: ReplyAddress) -> ReplyContext:
    return cast(ReplyContext, address.context or {})
