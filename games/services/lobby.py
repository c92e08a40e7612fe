"""A game before its start: making it, taking and leaving seats, starting it."""

import secrets
from collections.abc import Sequence
from dataclasses import asdict
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from accounts.models import User
from games.engine.dice import MAX_ENTROPY_ITEMS, SECRET_BYTES
from games.engine.pace import Pace
from games.engine.rules import MIN_PLAYERS, Rules
from games.models import Game, Invitation, Seat
from games.models.game import OPEN, Status
from games.selectors.invitations import CODE_LENGTH, held_for, no_such_invitation
from games.selectors.state import GameState
from games.services import referee
from games.services.guards import require_host, require_waiting
from games.services.table import Table, open_table
from perudo_api.common.problems import conflict, invalid_field, rate_limited
from perudo_api.common.text import new_code

MAX_OPEN_GAMES = 500


def create_game(
    *,
    host: User,
    name: str,
    seats: int,
    visibility: str,
    bots: Sequence[str],
    auto_start: bool,
    rules: Rules,
    pace: Pace,
) -> GameState:
    game = Game(
        name=name,
        visibility=visibility,
        seat_count=seats,
        auto_start=auto_start,
        rule_options=asdict(rules),
        clock_options=asdict(pace),
        join_code=new_code(CODE_LENGTH),
        secret=secrets.token_bytes(SECRET_BYTES),
        created_at=timezone.now(),
    )
    with transaction.atomic():
        table = Table(GameState(game))
        _seat(table, user=host)
        for level in bots:
            _seat(table, bot=level)
        table.save()
    return table


def join(
    *, game_id: UUID, player: User, entropy: str | None, invited: bool = False, invitation_id: UUID | None = None
) -> GameState:
    """However a player comes in, a seat that is held for them is theirs."""
    with open_table(game_id) as table:
        game = table.game
        held = list(held_for(player).filter(game=game)) if game.held_seats else []
        if invitation_id:
            held.append(game.invitations.get(pk=invitation_id))
            if not held[-1].admits(player):
                raise no_such_invitation()
        if not (invited or held):
            table.require_visible(player)
        for invitation in held:
            release_seat(table, invitation.pk, Invitation.State.ACCEPTED)
            game.invitations.filter(pk=invitation.pk).update(state=Invitation.State.ACCEPTED, user=player)
        if not table.seat_of(player):
            require_waiting(table)
            if len(table.seats) + game.held_seats >= game.seat_count:
                raise conflict("game_full", "Every seat in this game is taken, or held for someone who is invited.")
            _add_entropy(table, entropy)
            _seat(table, user=player, entropy=entropy)
    return table


def release_seat(table: Table, invitation_id: UUID, state: Invitation.State) -> None:
    """End an invitation's hold on a seat, if it has one."""
    game = table.game
    if game.invitations.filter(pk=invitation_id, state=Invitation.State.PENDING).update(state=state):
        game.held_seats -= 1
        if game.status == Status.WAITING:
            table.emit("seats_held", held_seats=game.held_seats)


def start(*, game_id: UUID, player: User, entropy: str | None) -> GameState:
    with open_table(game_id) as table:
        require_host(table, table.require_seat(player))
        require_waiting(table)
        if len(table.seats) < MIN_PLAYERS:
            raise conflict("too_few_players", "A game needs two players. Share its `join_code`, and wait for one more.")
        _add_entropy(table, entropy)
        referee.start_game(table)
    return table


def leave(*, game_id: UUID, player: User) -> GameState:
    with open_table(game_id) as table:
        seat = table.require_seat(player)
        require_waiting(table, advice=" To give it up, send the move `resign`.")
        table.seats.remove(seat)
        Seat.objects.filter(pk=seat.pk).delete()
        for number, other in enumerate(table.seats):
            other.number = number
        # The host is always the person who has been there longest.
        table.game.host = next((other.number for other in table.seats if other.user_id), None)
        table.emit("player_left", player, seat=seat.number, bot=None, host=table.game.host)
        if table.game.host is None:
            cancel(table, "abandoned")
    return table


def cancel(table: Table, reason: str) -> None:
    table.game.status, table.game.finished_at = Status.CANCELLED, table.now
    table.emit("game_cancelled", reason=reason)


def _seat(table: Table, *, user: User | None = None, bot: str = "", entropy: str | None = None) -> None:
    game = table.game
    if user and settings.RATE_LIMITS and user.seats.filter(game__status__in=OPEN, out="").count() >= MAX_OPEN_GAMES:
        raise rate_limited(f"You are in {MAX_OPEN_GAMES} open games, the most allowed. Finish or leave one.", 3600)
    seat = Seat(
        game=game,
        number=len(table.seats),
        user=user,
        bot=bot,
        dice=game.rules.dice,
        bank_seconds=game.pace.bank_seconds,
    )
    table.seats.append(table.add(seat))
    table.emit("player_joined", user, seat=seat.number, bot=bot or None, entropy=entropy or None)
    if game.auto_start and len(table.seats) == game.seat_count:
        referee.start_game(table)


def _add_entropy(table: Table, entropy: str | None) -> None:
    if not entropy:
        return
    if len(table.game.entropy) >= MAX_ENTROPY_ITEMS:
        raise invalid_field("entropy", f"This game has {MAX_ENTROPY_ITEMS} strings, the most allowed. Send none.")
    table.game.entropy = [*table.game.entropy, entropy]
