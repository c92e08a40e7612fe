"""Several games in one email. Each has a number and a reply address of its own."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import F
from django.utils.translation import gettext, ngettext

from accounts.models import User
from games.mail.compose.chat import UnreadChat
from games.mail.compose.late_mail import deadline_after_outages
from games.mail.compose.position import GameDescription
from games.mail.reply_addresses import ReplyContext, key_of, new_reply_address
from games.models import Game
from games.models.game import OPEN, Status
from games.play.reading import up_to_date
from games.play.state import GameState, load_states
from perudo_api.common.database.transactions import snapshot
from perudo_api.outbox.messages import Part, block

# Gmail cuts a mail off at about 100 KB.
MAX_POSITIONS = 8
MAX_GAMES = 40


def awaiting(user: User) -> list[UUID]:
    """Return the games in which it is the user's turn, with the nearest deadline first."""
    games = Game.objects.filter(
        status=Status.ACTIVE, seats__user=user, seats__number=F("to_move"), seats__substituted=False
    )
    return list(games.order_by("deadline").values_list("pk", flat=True))


def open_games(user: User) -> list[UUID]:
    games = Game.objects.filter(status__in=OPEN, seats__user=user, seats__out="").order_by("created_at")
    return list(dict.fromkeys([*awaiting(user), *games.values_list("pk", flat=True)]))


class GameList:
    """`context` is for the reply address of the email as a whole."""

    def __init__(self, user: User, game_ids: Sequence[UUID]) -> None:
        with snapshot():
            states = {
                state.game.pk: state for state in load_states(list(Game.objects.filter(pk__in=game_ids[:MAX_GAMES])))
            }
        self.states = [up_to_date(states[pk]) for pk in game_ids if pk in states and states[pk].seat_of(user)]
        self.context: ReplyContext = {"games": [], "turns": []}
        self._user = user
        self._chats: list[UnreadChat] = []
        listed = [part for number, state in enumerate(self.states, 1) for part in self._game(number, state)]
        self.parts = [block("text", self._how_to_answer()), *listed]
        if (more := len(game_ids) - MAX_GAMES) > 0:
            text = ngettext("{count} more game is not listed.", "{count} more games are not listed.", more)
            self.parts.append(block("note", text.format(count=more)))

    def mark_sent(self) -> None:
        for chat in self._chats:
            chat.mark_sent()

    def _game(self, number: int, state: GameState) -> list[Part]:
        game, description = state.game, GameDescription(state, self._user)
        their_turn = game.status == Status.ACTIVE and game.to_move == description.seat
        shows_position = their_turn and len(self.context["turns"]) < MAX_POSITIONS
        reply_to = new_reply_address(game, self._user, shows_position=shows_position)
        self.context["games"].append(key_of(reply_to))
        parts: list[Part] = [block("section", f"{number}. {description.game_name}")]
        if shows_position or game.status == Status.FINISHED:
            self._chats.append(chat := UnreadChat(state, self._user, reply_to))
            parts += chat.parts
        if shows_position:
            self.context["turns"].append(number)
            return parts + description.position(reply_to, deadline_after_outages(state))
        if game.status == Status.FINISHED:
            rematch = description.buttons(reply_to, [(gettext("Rematch"), "rematch")])
            return [
                *parts,
                block("text", description.result()),
                *description.standings(),
                *description.reveal(),
                rematch,
            ]
        if description.playing:
            return [*parts, block("text", description.whose_turn())]
        if game.running:
            out = gettext("You are out of this game. We will write when it ends.")
            return [*parts, block("text", out), *description.reveal()]
        return [*parts, block("text", gettext("The game has not started yet. We will write when it is your turn."))]

    def _how_to_answer(self) -> str:
        if not self.states:
            return gettext("You have no open games. To start one, reply like “new game with bo@example.org”.")
        if len(self.states) == 1:
            return ""
        return gettext(
            "To answer a game, begin a line with its number, as in “1: 3x4”, “2: status” or “2: rematch”. "
            "One reply can answer several games."
        )
