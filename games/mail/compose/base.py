"""What all letters about a game share."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.utils import timezone

from games.engine.quiet import QuietHours
from games.mail.parse.quotes import MARKERS
from games.models import Game
from games.play.state import GameState, load_states
from perudo_api.common.database.transactions import snapshot
from perudo_api.common.languages import Words
from perudo_api.outbox.messages import Alert, Buttons, Drop, Email, NotBefore, Part, block
from perudo_api.outbox.models import Channel, Notification


def words(language: str) -> Words:
    return Words("games.mail.compose", language)


def state_of(notification: Notification) -> GameState:
    with snapshot():
        states = load_states(list(Game.objects.filter(pk=notification.topic)))
    if not states:
        raise Drop("The game is gone.")
    return states[0]


def title(game: Game, say: Words) -> str:
    """Gmail starts a new thread when the subject changes, so all mails of a game have this one."""
    return f"Perudo: {game.name or say('game.unnamed', code=game.pk.hex[:6])}"


def game_email(game: Game, say: Words, parts: Sequence[Part], *, reply_to: str = "", **options: Any) -> Email:
    """The marker comes first, so that however a mail program quotes us, our words are never read as the player's."""
    marker = [block("marker", MARKERS[say.language])] if reply_to else []
    return Email(title(game, say), [*marker, *parts], say.language, reply_to, **options)


def game_alert(game: Game, say: Words, text: str, **data: Any) -> Alert:
    links = {"url": f"{settings.SITE_URL}/api/v1/games/{game.pk}", "page": _table(game)}
    return Alert(title(game, say), text, {"game": str(game.pk)} | links | data)


def table_button(game: Game, say: Words) -> Buttons:
    """It carries no authority: the web client asks a stranger to sign in."""
    return Buttons([(say("button.table"), _table(game))], quiet=True)


def _table(game: Game) -> str:
    return f"{settings.SITE_URL}/games/{game.pk}"


def hold_during_quiet_hours(notification: Notification, quiet: QuietHours | None) -> None:
    """Hold back what is not urgent until quiet hours end. A program does not sleep."""
    if quiet and notification.channel != Channel.WEBHOOK:
        now = timezone.now()
        start, end = next(quiet.stretches(now))
        if start <= now:
            raise NotBefore(end)
