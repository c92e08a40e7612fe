"""A game as the server knows it, secrets included. `views` makes from it what may be shown."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import or_

from django.db.models import Q

from accounts.models import User
from games import models
from games.engine.bids import Bid
from games.engine.dice import Hands
from games.engine.round import Round
from games.engine.rules import Rules
from games.engine.view import SeatView
from games.models import Game, Seat
from games.models.game import Visibility
from perudo_api.common.problems import Problem, conflict, not_found


@dataclass(slots=True, repr=False)
class RoundState:
    row: models.Round
    hand_rows: dict[int, models.Hand] = field(default_factory=dict)
    bids: list[models.Bid] = field(default_factory=list)

    @property
    def hands(self) -> Hands:
        return tuple(tuple(self.hand_rows[seat].dice) if dice else () for seat, dice in enumerate(self.row.dice))

    def position(self, rules: Rules) -> Round:
        row = self.row
        return Round(
            rules=rules,
            number=row.number,
            dice=tuple(row.dice),
            opener=row.opener,
            bids=tuple(Bid(bid.seat, bid.quantity, bid.face) for bid in self.bids),
            palifico=row.palifico,
            palifico_due=row.palifico_due,
            palifico_spent=frozenset(row.palifico_spent),
        )


@dataclass(slots=True, repr=False)
class GameState:
    """`rounds` holds the latest rounds only, so that the cost of a move does not grow with the game."""

    game: Game
    seats: list[Seat] = field(default_factory=list)
    rounds: list[RoundState] = field(default_factory=list)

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

    def require_visible(self, user: User | None) -> None:
        if self.game.visibility != Visibility.PUBLIC and not self.seat_of(user):
            raise no_such_game()

    def require_seat(self, user: User) -> Seat:
        self.require_visible(user)
        if seat := self.seat_of(user):
            return seat
        raise conflict("not_playing", "You have no seat in this game.")


def no_such_game() -> Problem:
    return not_found("There is no such game, or it is private. A private game is joined by its invitation.")


def load_states(games: Sequence[Game]) -> list[GameState]:
    """Four queries at most, for any number of games. Call it under their lock or in a snapshot."""
    states = {game.pk: GameState(game) for game in games}
    for seat in Seat.objects.filter(game__in=list(states)).select_related("user").order_by("number"):
        states[seat.game_id].seats.append(seat)
    if latest := [Q(game=game.pk, number__gte=game.round_number - 1) for game in games if game.round_number]:
        for state in load_rounds(list(models.Round.objects.filter(reduce(or_, latest)).order_by("number"))):
            states[state.row.game_id].rounds.append(state)
    return list(states.values())


def load_rounds(rows: Sequence[models.Round]) -> list[RoundState]:
    states = {row.pk: RoundState(row) for row in rows}
    for hand in models.Hand.objects.filter(round__in=list(states)):
        states[hand.round_id].hand_rows[hand.seat] = hand
    for bid in models.Bid.objects.filter(round__in=list(states)).order_by("number"):
        states[bid.round_id].bids.append(bid)
    return list(states.values())
