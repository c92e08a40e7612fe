"""A game before its start: making it, taking and leaving seats, starting it."""

import secrets
from collections.abc import Sequence
from dataclasses import asdict
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.blocks import blocked_either_way
from accounts.models import User
from games.engine.dice import MAX_ENTROPY_ITEMS, SECRET_BYTES
from games.engine.pace import Pace
from games.engine.rules import MIN_PLAYERS, Rules
from games.models import Game, Invitation, Seat
from games.models.game import OPEN, Status
from games.models.stats import stats_of
from games.play import apply
from games.play.guards import require_free_seat, require_host, require_not_muted, require_waiting
from games.play.locking import locked_game
from games.play.state import GameState
from games.play.store import LockedGame
from perudo_api.common.feeds import notify
from perudo_api.common.problems import (
    Problem,
    conflict,
    forbidden,
    invalid_field,
    not_found,
    rate_limited,
    unauthenticated,
)
from perudo_api.common.text import new_code

MAX_OPEN_GAMES = 500

CODE_LENGTH = 16


def create_game(
    *,
    host: User,
    seats: int,
    visibility: str,
    rated: bool,
    rules: Rules,
    pace: Pace,
    name: str = "",
    others: Sequence[User] = (),
    bots: Sequence[str] = (),
    auto_start: bool = True,
    min_reliability: int = 0,
) -> GameState:
    if name:
        require_not_muted(host)
    game = Game(
        name=name,
        visibility=visibility,
        seat_count=seats,
        auto_start=auto_start,
        rated=rated,
        min_reliability=min_reliability,
        rule_options=asdict(rules),
        clock_options=asdict(pace),
        join_code=new_code(CODE_LENGTH),
        secret=secrets.token_bytes(SECRET_BYTES),
        created_at=timezone.now(),
    )
    with transaction.atomic():
        table = LockedGame(GameState(game))
        for player in (host, *others):
            take_seat(table, user=player)
        for level in bots:
            take_seat(table, bot=level)
        table.save()
    return table


def join(
    *, game_id: UUID, player: User, entropy: str | None, invited: bool = False, invitation_id: UUID | None = None
) -> GameState:
    """However a player comes in, a seat that is held for them is theirs."""
    with locked_game(game_id) as table:
        game = table.game
        held = list(pending_invitations(player).filter(game=game)) if game.held_seats else []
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
            require_free_seat(table)
            if not held:
                _require_welcome(table, player)
            _add_entropy(table, entropy)
            take_seat(table, user=player, entropy=entropy)
    return table


def start(*, game_id: UUID, player: User, entropy: str | None) -> GameState:
    with locked_game(game_id) as table:
        require_host(table, table.require_seat(player))
        require_waiting(table)
        if len(table.seats) < MIN_PLAYERS:
            raise conflict("too_few_players", "A game needs two players. Share its `join_code`, and wait for one more.")
        _add_entropy(table, entropy)
        apply.start_game(table)
    return table


def leave(*, game_id: UUID, player: User) -> GameState:
    with locked_game(game_id) as table:
        seat = table.require_seat(player)
        require_waiting(table, advice=" To give it up, send the move `resign`.")
        remove_seat(table, seat)
    return table


def take_seat(table: LockedGame, *, user: User | None = None, bot: str = "", entropy: str | None = None) -> None:
    game = table.game
    if user:
        require_can_play(user)
        notify(f"user:{user.pk}")
    game.rated &= not bot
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
        apply.start_game(table)


def remove_seat(table: LockedGame, seat: Seat) -> None:
    table.seats.remove(seat)
    Seat.objects.filter(pk=seat.pk).delete()
    for number, other in enumerate(table.seats):
        other.number = number
    # The host is always the person who has been there longest.
    table.game.host = next((other.number for other in table.seats if other.user_id), None)
    table.emit("player_left", seat.user, seat=seat.number, bot=seat.bot or None, host=table.game.host)
    if table.game.host is None:
        cancel(table, "abandoned")


def release_seat(table: LockedGame, invitation_id: UUID, state: Invitation.State) -> None:
    """End an invitation's hold on a seat, if it has one."""
    game = table.game
    if game.invitations.filter(pk=invitation_id, state=Invitation.State.PENDING).update(state=state):
        game.held_seats -= 1
        if game.status == Status.WAITING:
            table.emit("seats_held", held_seats=game.held_seats)


def cancel(table: LockedGame, reason: str) -> None:
    table.game.status, table.game.finished_at = Status.CANCELLED, table.now
    table.emit("game_cancelled", reason=reason)


def is_under_game_limit(user: User) -> bool:
    return not settings.RATE_LIMITS or user.seats.filter(game__status__in=OPEN, out="").count() < MAX_OPEN_GAMES


def require_can_play(user: User) -> None:
    """Call it in the transaction that seats them."""
    if not User.objects.keep(user):
        raise unauthenticated("This account has just been deleted, banned or suspended.")
    if not is_under_game_limit(user):
        raise rate_limited(f"You are in {MAX_OPEN_GAMES} open games, the most allowed. Finish or leave one.", 3600)


def _require_welcome(table: LockedGame, player: User) -> None:
    """A player with no finished game has no reliability yet, and meets no minimum."""
    game = table.game
    if player.pk in game.turned_away or blocked_either_way(player) & {seat.user_id for seat in table.seats}:
        raise forbidden("You cannot join this game. Choose another, or make one.")
    if game.min_reliability and (stats_of(player).reliability or 0) < game.min_reliability:
        raise forbidden(f"This game is for players who have made {game.min_reliability}% of their turns in time.")


def _add_entropy(table: LockedGame, entropy: str | None) -> None:
    if not entropy:
        return
    if len(table.game.entropy) >= MAX_ENTROPY_ITEMS:
        raise invalid_field("entropy", f"This game has {MAX_ENTROPY_ITEMS} strings, the most allowed. Send none.")
    table.game.entropy = [*table.game.entropy, entropy]


def no_such_invitation() -> Problem:
    return not_found("There is no such invitation, or it was withdrawn or used. Check the code, or ask for it again.")


def pending_invitations(user: User) -> QuerySet[Invitation]:
    theirs = Q(user=user) | Q(address_key=user.email_key) if user.email_verified else Q(user=user)
    pending = Invitation.objects.filter(theirs, state=Invitation.State.PENDING, game__status=Status.WAITING)
    return pending.exclude(inviter__in=user.blocks.values("blocked"))
