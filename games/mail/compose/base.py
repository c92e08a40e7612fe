"""Helpers shared by all emails and pushes about a game."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.conf import settings
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from games.engine.quiet import QuietHours
from games.mail.parse.quotes import MARKERS
from games.models import Game
from games.play.reading import up_to_date
from games.play.state import GameState, load_state
from perudo_api.common.problems import Problem
from perudo_api.outbox.messages import Alert, Block, Buttons, Drop, Email, NotBefore, Part, block, subject_line
from perudo_api.outbox.models import Channel, Notification

_OPPONENTS_NAMED = 3
_TOURNAMENT_NAME_SHOWN = 24  # Characters.


def state_of(notification: Notification) -> GameState:
    try:
        state = load_state(UUID(str(notification.topic)))
    except Problem:
        raise Drop("The game is gone.") from None
    return up_to_date(state)


def title(game: Game, opponents: Sequence[str] = ()) -> str:
    """A player's emails about a game in play share this subject, because Gmail starts a new thread for another."""
    return subject_line(game_name(game, opponents))


def game_name(game: Game, opponents: Sequence[str]) -> str:
    if game.tournament_id and game.name and opponents:
        return _tournament_game(game.name, opponents)
    return game.name or unnamed_game(game, opponents)


def _tournament_game(name: str, opponents: Sequence[str]) -> str:
    """A league's games run at once, and their names differ only at the end, which a phone would cut off."""
    tournament, mark, table = name.rpartition(" #")
    if len(tournament) > _TOURNAMENT_NAME_SHOWN:
        tournament = tournament[: _TOURNAMENT_NAME_SHOWN - 1].rstrip() + "…"
    return f"{tournament}{mark}{table} ({_some_of(opponents)})"


def _some_of(opponents: Sequence[str]) -> str:
    return ", ".join(opponents[:_OPPONENTS_NAMED]) + "…" * (len(opponents) > _OPPONENTS_NAMED)


def unnamed_game(game: Game, opponents: Sequence[str]) -> str:
    """The code tells apart two unnamed games with the same players."""
    if not opponents:
        return _("game {code}").format(code=game.pk.hex[:6])
    return _("game with {names} ({code})").format(names=_some_of(opponents), code=game.pk.hex[:6])


def game_email(game: Game, parts: Sequence[Part], *, reply_to: str = "", **options: Any) -> Email:
    return email(title(game), parts, reply_to=reply_to, **options)


def email(subject: str, parts: Sequence[Part], *, reply_to: str = "", **options: Any) -> Email:
    """The reply marker comes first, so that the parser can cut off our text however a mail client quotes it."""
    language = str(get_language())
    marker = [block("marker", MARKERS[language])] if reply_to else []
    return Email(subject, [*marker, *parts], language, reply_to, **options)


def game_alert(game: Game, text: str, *, subject: str = "", **data: Any) -> Alert:
    links = {"url": api_url(f"/games/{game.pk}"), "page": _game_page(game)}
    return Alert(subject or title(game), text, {"game": str(game.pk)} | links | data)


def api_url(path: str) -> str:
    return f"{settings.SITE_URL}/api/v1{path}"


def table_button(game: Game) -> Buttons:
    """The link holds no credential. The web client asks whoever opens it to sign in."""
    return Buttons([(_("Open the table in your browser"), _game_page(game))], quiet=True)


def commands_note() -> Block:
    return block(
        "note", _("To chat, add a line such as “say good luck”. You can also reply “help”, “status” or “resign”.")
    )


def after_game_note() -> Block:
    return block("note", _("You can reply “games” to see your games, or “help” for all that you can do by mail."))


def _game_page(game: Game) -> str:
    return f"{settings.SITE_URL}/games/{game.pk}"


def hold_during_quiet_hours(notification: Notification, quiet: QuietHours | None) -> None:
    """Postpone the notification until quiet hours end. A webhook goes to a program, so it is never postponed."""
    if quiet and notification.channel != Channel.WEBHOOK:
        now = timezone.now()
        start, end = next(quiet.stretches(now))
        if start <= now:
            raise NotBefore(end)
