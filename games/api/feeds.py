"""What a stream has sent so far, and what it sends next."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.utils import timezone

from accounts.models import Token, User
from accounts.tokens import require_valid_token
from games.lobby.invitations import invitation_json, may_be_invited
from games.lobby.seats import pending_invitations
from games.models import Game
from games.models.game import OPEN
from games.play.chat import list_messages
from games.play.history import list_events
from games.play.presenters import Json, you_json
from games.play.state import GameState, load_state, load_visible_state
from perudo_api.common.database.reading import array, run
from perudo_api.common.feeds import Feed, frame

_PROGRESS = """
    SELECT g.id, g.status, g.seq, g.chat_count FROM games_seat s JOIN games_game g ON g.id = s.game_id
    WHERE s.user_id = %s AND (g.status = ANY(%s::text[]) OR g.finished_at >= %s OR g.id = ANY(%s::uuid[]))"""
_VERSIONS = "SELECT id::text, seq::bigint + chat_count FROM games_game WHERE id = ANY(%s::uuid[])"

_AT_A_TIME = 200
_TALK_GOES_ON = timedelta(days=1)  # After the end of a game.


class Progress(NamedTuple):
    pk: UUID
    status: str
    seq: int
    chat_count: int


def progress_of(user: User, *, finished_since: datetime, also: Iterable[UUID]) -> list[Progress]:
    """Of the games in which `user` sits: those that are open, have finished lately, or are among `also`."""
    return [Progress(*row) for row in run(_PROGRESS, str(user.pk), array(OPEN), finished_since, array(also))]


def versions(game_ids: list[str]) -> dict[str, int]:
    """What an open stream watches, in case a signal was lost."""
    return dict(run(_VERSIONS, array(game_ids)))


@dataclass(slots=True)
class _Place:
    """How far one reader has come in one game."""

    seq: int
    chat: int
    you: Json | None = None

    def behind(self, game: Game | Progress) -> bool:
        return self.seq < game.seq or self.chat < game.chat_count

    def advance(self, state: GameState, reader: User | None, *, numbered: bool) -> bytes:
        game, seat, frames = state.game, state.seat_of(reader), []
        if self.seq < game.seq:
            for event in list_events(game=game, after=self.seq, limit=_AT_A_TIME).items:
                frames.append(frame(event, number=event["seq"] if numbered else None))
                self.seq = event["seq"]
        if seat and self.seq >= game.seq and (you := you_json(state, seat) | {"turn": game.turn}) != self.you:
            frames.append(frame({"type": "you", "game": str(game.pk), **you}, name="you"))
            self.you = you
        if reader and seat and self.chat < game.chat_count:
            page = list_messages(state=state, reader=reader, after=self.chat, limit=_AT_A_TIME)
            frames += [frame(message, name="chat") for message in page.items]
            self.chat = int(page.cursor or game.chat_count)
        elif not seat:
            self.chat = game.chat_count
        return b"".join(frames)


class GameFeed(Feed):
    def __init__(self, game_id: UUID, token: Token | None, after: int, chat_after: int | None) -> None:
        self._game_id, self._token_id = game_id, token.pk if token else None
        self._start = after, chat_after
        self._place: _Place | None = None
        self.topics = {f"game:{game_id}"} | ({f"token:{token.pk}"} if token else set())

    def poll(self) -> bytes:
        reader = require_valid_token(self._token_id).user if self._token_id else None
        state = load_visible_state(game_id=self._game_id, viewer=reader)
        after, chat_after = self._start
        self._place = self._place or _Place(after, state.game.chat_count if chat_after is None else chat_after)
        frames = self._place.advance(state, reader, numbered=True)
        self.more = self._place.behind(state.game)
        return frames


class PlayerFeed(Feed):
    """All of one player's games and invitations. A game that they join meanwhile is sent from its first event."""

    def __init__(self, token: Token) -> None:
        self._token_id, self._since = token.pk, timezone.now() - _TALK_GOES_ON
        self._own_topics = self.topics = {f"token:{token.pk}", f"user:{token.user_id}"}
        self._places: dict[UUID, _Place] | None = None
        self._invitations: set[UUID] = set()

    def poll(self) -> bytes:
        user = require_valid_token(self._token_id).user
        games = {game.pk: game for game in progress_of(user, finished_since=self._since, also=self._places or ())}
        frames = self._follow(games, user) + self._invite(user)
        self.topics = self._own_topics | {f"game:{game_id}" for game_id in games}
        return frames

    def _follow(self, games: dict[UUID, Progress], user: User) -> bytes:
        if (places := self._places) is None:
            self._places = {game.pk: _Place(game.seq, game.chat_count) for game in games.values()}
            listed = [
                {"game": str(game.pk), "seq": game.seq, "chat": game.chat_count}
                for game in games.values()
                if game.status in OPEN
            ]
            return frame({"type": "games", "games": listed}, name="games")
        frames = [frame({"type": "left", "game": str(left)}, name="left") for left in places.keys() - games.keys()]
        self._places = places = {game_id: places.get(game_id, _Place(0, 0)) for game_id in games}
        for state in (load_state(game.pk) for game in games.values() if places[game.pk].behind(game)):
            if state.seat_of(user):  # They may have lost it just now.
                frames.append(places[state.game.pk].advance(state, user, numbered=False))
        self.more = any(places[game.pk].behind(game) for game in games.values())
        return b"".join(frames)

    def _invite(self, user: User) -> bytes:
        held = list(pending_invitations(user).select_related("inviter")) if may_be_invited(user) else []
        new = [invitation for invitation in held if invitation.pk not in self._invitations]
        self._invitations = {invitation.pk for invitation in held}
        views = (invitation_json(load_state(invitation.game_id), invitation) for invitation in new)
        return b"".join(frame({"type": "invitation", "invitation": view}, name="invitation") for view in views)
