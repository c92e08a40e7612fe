"""The two streams: what each has sent so far, and what it sends next."""

from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from accounts.inbox import unread_ids
from accounts.models import Token, User
from accounts.tokens import require_valid_token
from games.api.frames import (
    ChatReadFrameJson,
    GamesFrameJson,
    InboxFrameJson,
    InvitationFrameJson,
    LeftFrameJson,
    OpenGameJson,
    ReadPositionFrameJson,
    YouFrameJson,
    named_frame,
)
from games.api.progress import Progress, progress_of
from games.lobby.invitations import invitation_json, may_be_invited
from games.lobby.seats import pending_invitations
from games.mail.compose.inbox import items_json
from games.models import Game
from games.models.game import OPEN
from games.play.chat import list_changes
from games.play.history import list_events
from games.play.presenters import you_json
from games.play.reading import load_visible_state, up_to_date
from games.play.state import GameState, load_state
from perudo_api.common.feeds import Feed, frame

_BATCH = 200
_UPDATES_IN_A_POLL = 20
_CHAT_AFTER_THE_END = timedelta(days=1)  # For this long, /me/stream still follows a finished game.


@dataclass(slots=True)
class _Cursor:
    """What one reader has been sent of one game."""

    seq: int
    chat: int
    you: YouFrameJson | None = None
    resumes_chat: bool = False

    def behind(self, game: Game | Progress) -> bool:
        return self.seq < game.seq or self.chat < game.chat_count

    def advance(self, state: GameState, reader: User | None, *, numbered: bool) -> bytes:
        game, seat, frames = state.game, state.seat_of(reader), []

        def position() -> str | None:
            """A spectator's ids never have a chat number, which would show that the players talk."""
            return f"{self.seq}-{self.chat}" if self.resumes_chat and seat else None

        if self.seq < game.seq:
            for event in list_events(game=game, after=self.seq, limit=_BATCH).items:
                self.seq = event["seq"]
                frames.append(frame(event, number=(position() or self.seq) if numbered else None))
        if seat and self.seq >= game.seq:
            you: YouFrameJson = {"type": "you", "game": str(game.pk), **you_json(state, seat), "turn": game.turn}
            if you != self.you:
                frames.append(named_frame(you, position()))
                self.you = you
        if reader and seat and self.chat < game.chat_count:
            page = list_changes(state=state, reader=reader, after=self.chat, limit=_BATCH)
            for number, change in page.items:
                self.chat = number
                frames.append(named_frame(change, position()))
            self.chat = int(page.cursor or game.chat_count)
        elif not seat:
            self.chat = game.chat_count
        return b"".join(frames)


class GameFeed(Feed):
    def __init__(
        self, game_id: UUID, token: Token | None, after: int, chat_after: int | None, resume_chat: bool = False
    ) -> None:
        self._game_id, self._token_id = game_id, token.pk if token else None
        self._start, self._resume_chat = (after, chat_after), resume_chat
        self._cursor: _Cursor | None = None
        self.topics = {f"game:{game_id}"} | ({f"token:{token.pk}"} if token else set())

    def poll(self) -> bytes:
        reader = require_valid_token(self._token_id).user if self._token_id else None
        state = load_visible_state(game_id=self._game_id, viewer=reader)
        after, chat_after = self._start
        chat = state.game.chat_count if chat_after is None else chat_after
        self._cursor = self._cursor or _Cursor(after, chat, resumes_chat=self._resume_chat)
        frames = self._cursor.advance(state, reader, numbered=True)
        self.more = self._cursor.behind(state.game)
        return frames


class PlayerFeed(Feed):
    """All of one player's games, invitations and news. A game that they join meanwhile is sent from its first event."""

    def __init__(self, token: Token) -> None:
        self._token_id, self._since = token.pk, timezone.now() - _CHAT_AFTER_THE_END
        self._own_topics = self.topics = {f"token:{token.pk}", f"user:{token.user_id}"}
        self._cursors: dict[UUID, _Cursor] | None = None
        self._invitations: set[UUID] = set()
        self._read: dict[UUID, int] = {}
        self._chat_read: dict[UUID, int] = {}
        self._unread: list[int] = []

    def poll(self) -> bytes:
        user = require_valid_token(self._token_id).user
        games = {game.pk: game for game in progress_of(user, finished_since=self._since, also=self._cursors or ())}
        frames = self._game_frames(games, user) + self._read_position_frames(games) + self._invitation_frames(user)
        frames += self._chat_read_frames(games) + self._inbox_frame(user)
        # Each of these gets an event, which the next poll sends.
        outdated = [game.pk for game in games.values() if game.predates_outage][:_UPDATES_IN_A_POLL]
        for game_id in outdated:
            self.more |= not up_to_date(load_state(game_id)).predates_outage
        self.topics = self._own_topics | {f"game:{game_id}" for game_id in games}
        return frames

    def _game_frames(self, games: dict[UUID, Progress], user: User) -> bytes:
        if (cursors := self._cursors) is None:
            self._cursors = {game.pk: _Cursor(game.seq, game.chat_count) for game in games.values()}
            listed = [
                OpenGameJson(game=str(game.pk), seq=game.seq, chat=game.chat_count)
                for game in games.values()
                if game.status in OPEN
            ]
            return named_frame(GamesFrameJson(type="games", games=listed))
        frames = [named_frame(LeftFrameJson(type="left", game=str(left))) for left in cursors.keys() - games.keys()]
        self._cursors = cursors = {game_id: cursors.get(game_id, _Cursor(0, 0)) for game_id in games}
        for state in (load_state(game.pk) for game in games.values() if cursors[game.pk].behind(game)):
            if state.seat_of(user):  # They may have lost the seat since `games` was read.
                frames.append(cursors[state.game.pk].advance(state, user, numbered=False))
        self.more = any(cursors[game.pk].behind(game) for game in games.values())
        return b"".join(frames)

    def _read_position_frames(self, games: dict[UUID, Progress]) -> bytes:
        before, self._read = self._read, {game.pk: game.read for game in games.values()}
        return b"".join(
            named_frame(ReadPositionFrameJson(type="read_position", game=str(game_id), read=read))
            for game_id, read in _advanced(before, self._read)
        )

    def _chat_read_frames(self, games: dict[UUID, Progress]) -> bytes:
        before, self._chat_read = self._chat_read, {game.pk: game.chat_read for game in games.values()}
        return b"".join(
            named_frame(ChatReadFrameJson(type="chat_read", game=str(game_id), read=read))
            for game_id, read in _advanced(before, self._chat_read)
        )

    def _invitation_frames(self, user: User) -> bytes:
        held = list(pending_invitations(user).select_related("inviter")) if may_be_invited(user) else []
        new = [invitation_json(load_state(row.game_id), row) for row in held if row.pk not in self._invitations]
        self._invitations = {row.pk for row in held}
        return b"".join(named_frame(InvitationFrameJson(type="invitation", invitation=shown)) for shown in new)

    def _inbox_frame(self, user: User) -> bytes:
        sent, self._unread = self._unread, unread_ids(user)
        if sent == self._unread:
            return b""
        new = list(user.inbox.filter(pk__in=set(self._unread) - set(sent)).order_by("pk"))
        return named_frame(InboxFrameJson(type="inbox", unread=self._unread, items=items_json(user, new)))


def _advanced(before: dict[UUID, int], now: dict[UUID, int]) -> list[tuple[UUID, int]]:
    """Return the positions that have risen. That of a game which is new to the stream is no news."""
    return [(game_id, position) for game_id, position in now.items() if position > before.get(game_id, position)]
