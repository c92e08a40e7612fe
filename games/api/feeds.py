"""What a stream has sent so far, and what it sends next."""

from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from accounts.models import Token, User
from accounts.services.tokens import still_good
from games.models import Game
from games.models.game import OPEN
from games.selectors.chat import list_messages
from games.selectors.events import list_events
from games.selectors.games import Progress, game_state, progress_of
from games.selectors.invitations import held_for, invitation_view, may_be_invited
from games.selectors.state import GameState, load_state
from games.selectors.views import Json, you_view
from perudo_api.common.feeds import Feed, frame

_AT_A_TIME = 200
_TALK_GOES_ON = timedelta(days=1)  # After the end of a game.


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
        if seat and self.seq >= game.seq and (you := you_view(state, seat) | {"turn": game.turn}) != self.you:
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
        reader = still_good(self._token_id).user if self._token_id else None
        state = game_state(game_id=self._game_id, viewer=reader)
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
        user = still_good(self._token_id).user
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
        held = list(held_for(user).select_related("inviter")) if may_be_invited(user) else []
        new = [invitation for invitation in held if invitation.pk not in self._invitations]
        self._invitations = {invitation.pk for invitation in held}
        views = (invitation_view(load_state(invitation.game_id), invitation) for invitation in new)
        return b"".join(frame({"type": "invitation", "invitation": view}, name="invitation") for view in views)
