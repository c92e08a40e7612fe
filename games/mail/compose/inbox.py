"""The text of inbox items. It is written on reading, so it follows a new name or language, a block and a deletion."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, TypedDict
from uuid import UUID

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from accounts import access_notices
from accounts.models import SiteNotice, User
from accounts.notifications import GROUP_KINDS, INBOX_KINDS
from games.mail.compose import base, end_date, group_notices, lobby, moderation, site, turns
from games.mail.compose.group_news import GroupNews
from games.mail.compose.position import BOT_NAMES, PLAYED_OUT
from games.models import Game, Invitation, Sanction, Seat
from games.models.game import Status, Visibility
from perudo_api.common.json_types import Choices, Timestamp, format_time
from perudo_api.common.languages import format_local_time
from perudo_api.outbox.models import InboxItem

_FIXED_TEXTS = {
    "out": _("You are out"),
    "restored": _("This game was restored from a backup"),
    "mail_stopped": _(
        "Our mail to you has bounced, so we have stopped sending it. Check your address in your settings."
    ),
}
_PAUSES = {
    "proposed": _("{name} proposed a pause until {when}"),
    "paused": _("The game was paused until {when}"),
}
_PAUSES_DECLINED = {  # By `withdrawn`, which an item from an older release lacks.
    True: _("{name} withdrew from the proposed pause"),
    False: _("{name} turned down a pause"),
    None: _("{name} turned down or withdrew a pause"),
}


class InboxItemJson(TypedDict):
    id: int
    kind: Annotated[str, Choices(INBOX_KINDS)]
    at: Timestamp
    game: str | None
    game_name: str | None
    club: Annotated[str | None, "The club that it is about, while you can see it."]
    tournament: Annotated[str | None, "The tournament that it is about, while you can see it."]
    text: Annotated[str, "One or more lines of plain text."]
    page: Annotated[str | None, "Where a tap should lead in the web client."]
    read: bool
    must_acknowledge: Annotated[bool, "It is a warning, which stays unread until it is acknowledged."]
    matched: Annotated[bool, "It is the start of a game that matchmaking has found."]


def items_json(user: User, items: Sequence[InboxItem]) -> list[InboxItemJson]:
    if not items:
        return []
    with translation.override(user.language):
        return list(map(_Writer(user, items).item_json, items))


class _Writer:
    """Loads all that the items refer to, with no query for each item. It never reads a hand."""

    def __init__(self, user: User, items: Sequence[InboxItem]) -> None:
        def referred_to(name: str) -> list[str]:
            return [item.data[name] for item in items if item.data.get(name)]

        self.user, self.blocked = user, set(user.blocks.values_list("blocked", flat=True))
        self.games = Game.objects.in_bulk({item.game for item in items if item.game})
        self.invitations = Invitation.objects.select_related("user", "inviter").in_bulk(referred_to("invitation"))
        self.sanctions = Sanction.objects.in_bulk(referred_to("sanction"))
        self.notices = SiteNotice.objects.in_bulk(referred_to("notice"))
        about_groups = [item.data for item in items if item.kind in GROUP_KINDS or group_notices.covers(item.data)]
        self.group_news = GroupNews(user, about_groups)
        self.seats: dict[UUID, list[Seat]] = defaultdict(list)
        for seat in Seat.objects.filter(game__in=self.games).select_related("user").order_by("number"):
            self.seats[seat.game_id].append(seat)

    def item_json(self, item: InboxItem) -> InboxItemJson:
        game = self.games.get(item.game) if item.game else None
        if item.kind in GROUP_KINDS and not self.group_news.subject(item.data):
            game = None
        path = self._path(item, game)
        club, tournament = (self.group_news.seen(item.data, name) for name in ("club", "tournament"))
        return {
            "id": item.pk,
            "kind": item.kind,
            "at": format_time(item.created_at),
            "game": str(game.pk) if game else None,
            "game_name": self._game_name(game) if game else None,
            "club": str(club.pk) if club else None,
            "tournament": str(tournament.pk) if tournament else None,
            "text": "\n".join(filter(None, self._lines(item, game))),
            "page": settings.SITE_URL + path if path else None,
            "read": item.read_at is not None,
            "must_acknowledge": item.must_acknowledge,
            "matched": item.data.get("matched", False),
        }

    def _lines(self, item: InboxItem, game: Game | None) -> list[str]:
        data = item.data
        match item.kind:
            case kind if kind in GROUP_KINDS:
                return self.group_news.inbox_lines(data)
            case "notice" if group_notices.covers(data):
                return group_notices.describe(data, self.group_news)
            case "notice":
                return moderation.describe(data, self.user, self._sanction(item))
            case "invitation" | "rematch":
                return self._invited(item, game)
            case "site":
                return site.describe(self.notices[UUID(data["notice"])], self.user.language)
            case "access":
                return access_notices.describe(data)
            case "declined":
                return [self._declined(item)]
            case "cancelled":
                return [gettext("This game was cancelled"), str(lobby.WHY_CANCELLED.get(data["reason"], ""))]
            case "started" | "removed" | "table_full" | "new_host":
                return [lobby.seating_headline(item.kind, data)]
            case "chat":
                text = ngettext("{count} new message in the chat", "{count} new messages in the chat", data["count"])
                return [text.format(count=data["count"])]
            case "timed_out":
                return turns.timeout_summary(data["action"])
            case "pause":
                until = data.get("until") and datetime.fromisoformat(data["until"])
                when = format_local_time(until, self.user.timezone) if until else ""
                news = _PAUSES[data["what"]] if until else _PAUSES_DECLINED[data.get("withdrawn")]
                return [news.format(name=self._seat_name(game, data.get("by")), when=when)]
            case "ending":
                return [end_date.warning(game.ends_at, self.user.timezone)] if game and game.ends_at else []
            case "game_over":
                return [self._result(game), str(PLAYED_OUT) if game and game.played_out else ""]
        return [str(_FIXED_TEXTS[item.kind])]

    def _invited(self, item: InboxItem, game: Game | None) -> list[str]:
        invitation = self._invitation(item)
        text = _("{name} offered you a rematch") if item.kind == "rematch" else _("{name} invited you to play")
        name = self._name(invitation.inviter if invitation else None) or gettext("Another player")
        closed = not (self._open_invitation(item, game) or self._own_seat(game))
        return [text.format(name=name), gettext("The invitation is no longer open.") if closed else ""]

    def _declined(self, item: InboxItem) -> str:
        invitation = self._invitation(item)
        named = invitation and (invitation.user is None or self._name(invitation.user))
        return lobby.answer_headline(item.data, lobby.invitee(invitation, self.user) if invitation and named else "")

    def _result(self, game: Game | None) -> str:
        winner, own = game.winner if game else None, self._own_seat(game)
        if own and own.number == winner:
            return gettext("You won!")
        return gettext("Game over: {name} won").format(name=self._seat_name(game, winner))

    def _path(self, item: InboxItem, game: Game | None) -> str | None:
        if item.kind in GROUP_KINDS or group_notices.covers(item.data):
            return self.group_news.path(item.data)
        if item.kind in ("mail_stopped", "access") or "sanction" in item.data:
            return "/settings"
        if invitation := self._open_invitation(item, game):
            return f"/join/{invitation.code}"
        return f"/games/{game.pk}" if game and (self._own_seat(game) or game.visibility == Visibility.PUBLIC) else None

    def _game_name(self, game: Game) -> str:
        """The game's own name is left out if someone who is blocked or deleted may have written it."""
        others = [seat for seat in self.seats[game.pk] if seat.user_id != self.user.pk]
        known = [seat for seat in others if seat.bot or self._name(seat.user)]
        if game.name and known == others:
            return game.name
        names = [self._seat_name(game, seat.number) for seat in known] if self._own_seat(game) else []
        return base.unnamed_game(game, names)

    def _seat_name(self, game: Game | None, number: int | None) -> str:
        seat = next((seat for seat in self.seats[game.pk] if seat.number == number), None) if game else None
        if seat and seat.bot:
            return str(BOT_NAMES[seat.bot])
        return self._name(seat.user if seat else None) or gettext("Another player")

    def _name(self, user: User | None) -> str:
        return user.username if user and not user.leaving and user.pk not in self.blocked else ""

    def _own_seat(self, game: Game | None) -> Seat | None:
        return next((seat for seat in self.seats[game.pk] if seat.user_id == self.user.pk), None) if game else None

    def _open_invitation(self, item: InboxItem, game: Game | None) -> Invitation | None:
        invitation = self._invitation(item) if item.kind in ("invitation", "rematch") else None
        waiting = game is not None and game.status == Status.WAITING
        return invitation if waiting and invitation and invitation.state == Invitation.State.PENDING else None

    def _invitation(self, item: InboxItem) -> Invitation | None:
        return self.invitations.get(UUID(key)) if (key := item.data.get("invitation")) else None

    def _sanction(self, item: InboxItem) -> Sanction | None:
        return self.sanctions.get(UUID(key)) if (key := item.data.get("sanction")) else None
