"""Loading a game with its seats, rounds and hidden dice. `presenters` decides what a viewer is shown of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from accounts.models import User
from games import models
from games.engine.bids import Bid
from games.engine.dice import Hands
from games.engine.round import Round
from games.engine.rules import Rules
from games.engine.view import SeatView
from games.models import Game, Seat
from games.models.tournament import may_watch
from perudo_api.common.database.reading import array, build, run_for_json
from perudo_api.common.database.statements import Query
from perudo_api.common.error_texts import ErrorText
from perudo_api.common.problems import Problem, conflict, not_found

_OF_A_ROUND = """
    ARRAY(SELECT h FROM games_hand h WHERE h.round_id = r.id),
    ARRAY(SELECT b FROM games_bid b WHERE b.round_id = r.id ORDER BY b.number)"""
LATEST_OUTAGE = "(SELECT coalesce(max(id), 0) FROM games_outage)"
MAX_UNREAD_CHAT = 100  # Every move counts them, so its cost must not grow with a neglected chat.
# The read position and the number of unread messages of the seat `s`. It counts what `chat.visible_messages` lists.
CHAT_OF_A_SEAT = f"""(
    SELECT json_build_array(p.chat, (SELECT count(*) FROM (
        SELECT FROM games_chatmessage m
        WHERE m.game_id = s.game_id AND m.number > p.chat AND NOT m.hidden AND m.user_id <> s.user_id
        AND NOT EXISTS (SELECT FROM accounts_block WHERE user_id = s.user_id AND blocked_id = m.user_id)
        LIMIT {MAX_UNREAD_CHAT}) unread))
    FROM (SELECT coalesce(max(chat), 0) AS chat FROM games_readposition
          WHERE game_id = s.game_id AND user_id = s.user_id) p)"""
_CHAT_OF_A_PLAYER = f"SELECT {CHAT_OF_A_SEAT}::text FROM (SELECT %s::uuid AS game_id, %s::uuid AS user_id) s"
_OF_A_GAME = f"""
    ARRAY(SELECT json_build_array(s, (SELECT u FROM accounts_user u WHERE u.id = s.user_id))
          FROM games_seat s WHERE s.game_id = g.id ORDER BY s.number),
    ARRAY(SELECT json_build_array(r, {_OF_A_ROUND})
          FROM games_round r WHERE r.game_id = g.id ORDER BY r.number DESC LIMIT 2),
    {LATEST_OUTAGE},
    (SELECT json_object_agg(s.user_id, {CHAT_OF_A_SEAT})
     FROM games_seat s WHERE g.chat_count > 0 AND s.game_id = g.id AND s.user_id IS NOT NULL)"""
_GAME = f"SELECT json_build_array(g, {_OF_A_GAME}) FROM games_game g WHERE g.id = %s"
_GAME_AS_TEXT = f"SELECT found::text FROM ({_GAME}) game(found)"
_GAMES_IN_ORDER = "(SELECT id, (SELECT chat_count FROM games_game WHERE id = k.id) FROM unnest(%s::uuid[]) k(id)) g"
_GAMES = f"SELECT json_build_array({_OF_A_GAME})::text FROM {_GAMES_IN_ORDER}"
_ROUNDS_OF_A_GAME = (
    f"SELECT json_build_array(r, {_OF_A_ROUND})::text FROM games_round r WHERE game_id = %s ORDER BY number"
)
_ROUNDS = f"SELECT json_build_array({_OF_A_ROUND})::text FROM unnest(%s::bigint[]) r(id)"


@dataclass(slots=True, repr=False)
class RoundState:
    row: models.Round
    hand_rows: dict[int, models.Hand] = field(default_factory=dict)
    bids: list[models.Bid] = field(default_factory=list)
    _position: Round | None = field(default=None, init=False, compare=False)

    @property
    def hands(self) -> Hands:
        return tuple(tuple(self.hand_rows[seat].dice) if dice else () for seat, dice in enumerate(self.row.dice))

    def position(self, rules: Rules) -> Round:
        """Only a bid changes it. Converting each bid once keeps a long chain of standing orders linear."""
        row, last = self.row, self._position
        if last and last.rules is rules and len(last.bids) == len(self.bids):
            return last
        known = last.bids if last else ()
        self._position = Round(
            rules=rules,
            number=row.number,
            dice=tuple(row.dice),
            opener=row.opener,
            bids=known + tuple(Bid(bid.seat, bid.quantity, bid.face) for bid in self.bids[len(known) :]),
            palifico=row.palifico,
            palifico_due=row.palifico_due,
            palifico_spent=frozenset(row.palifico_spent),
        )
        return self._position


@dataclass(slots=True, repr=False)
class GameState:
    """`rounds` holds the latest rounds only, so that the cost of a move does not grow with the game."""

    game: Game
    seats: list[Seat] = field(default_factory=list)
    rounds: list[RoundState] = field(default_factory=list)
    latest_outage: int = 0  # Its id, when the game was loaded.
    chat: dict[str, list[int]] = field(default_factory=dict)  # CHAT_OF_A_SEAT, by user id.

    @property
    def predates_outage(self) -> bool:
        """Whether the stored deadline has yet to allow for the latest outage."""
        return self.game.last_outage < self.latest_outage and self.game.running

    @property
    def round(self) -> RoundState:
        return self.rounds[-1]

    @property
    def last_round(self) -> RoundState | None:
        return next((state for state in reversed(self.rounds) if state.row.call), None)

    @property
    def position(self) -> Round:
        return self.round.position(self.game.rules)

    def seat_view(self, seat: Seat) -> SeatView:
        return SeatView(self.position, seat.number, self.round.hands[seat.number])

    def seat_of(self, user: User | None) -> Seat | None:
        return next((seat for seat in self.seats if user and seat.user_id == user.pk), None)

    def chat_of(self, seat: Seat) -> list[int]:
        """Return the player's read position in the chat, and how many messages they have not read."""
        if not self.game.chat_count:
            return [0, 0]
        if (user_id := str(seat.user_id)) not in self.chat:  # They have joined since the game was loaded.
            [self.chat[user_id]] = run_for_json(_CHAT_OF_A_PLAYER, str(self.game.pk), user_id)
        return self.chat[user_id]

    def require_visible(self, user: User | None) -> None:
        if not (self.seat_of(user) or may_watch(self.game, user)):
            raise no_such_game()

    def require_seat(self, user: User) -> Seat:
        self.require_visible(user)
        if seat := self.seat_of(user):
            return seat
        raise conflict("not_playing", ErrorText("no_seat", "You have no seat in this game."))


def no_such_game() -> Problem:
    detail = ErrorText(
        "unknown_game", "There is no such game, or it is private. A private game is joined by its invitation."
    )
    return not_found(detail)


def load_state(game_id: UUID) -> GameState:
    """It is one statement, so the result is consistent without a lock or a snapshot."""
    return state_from_json(next(iter(run_for_json(_GAME_AS_TEXT, game_id)), None))


def state_query(game_id: UUID) -> Query:
    """For reading a game as part of another statement. Pass its one value to `state_from_json`."""
    return Query(_GAME, (game_id,))


def state_from_json(found: list[Any] | None) -> GameState:
    if found is None:
        raise no_such_game()
    return _state(build(Game, found[0]), *found[1:])


def load_states(games: Sequence[Game]) -> list[GameState]:
    """Load any number of games in one statement. Call it under their locks, or in the snapshot that read them."""
    found = run_for_json(_GAMES, array(game.pk for game in games)) if games else []
    return [_state(game, *parts) for game, parts in zip(games, found, strict=True)]


def load_rounds(rows: Sequence[models.Round]) -> list[RoundState]:
    found = run_for_json(_ROUNDS, array(row.pk for row in rows)) if rows else []
    return [_round(row, *parts) for row, parts in zip(rows, found, strict=True)]


def load_every_round(game: Game) -> list[RoundState]:
    return [_round(build(models.Round, row), *parts) for row, *parts in run_for_json(_ROUNDS_OF_A_GAME, game.pk)]


def _state(
    game: Game, seats: list[Any], rounds: list[Any], latest_outage: int, chat: dict[str, list[int]] | None
) -> GameState:
    return GameState(
        game,
        [build(Seat, seat, user=user and build(User, user)) for seat, user in seats],
        [_round(build(models.Round, row), hands, bids) for row, hands, bids in reversed(rounds)],
        latest_outage,
        chat or {},
    )


def _round(row: models.Round, hands: list[Any], bids: list[Any]) -> RoundState:
    hand_rows = {hand["seat"]: build(models.Hand, hand) for hand in hands}
    return RoundState(row, hand_rows, [build(models.Bid, bid) for bid in bids])
