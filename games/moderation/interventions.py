"""What staff can do to a game. Each goes through the table and the engine, as play does."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import transaction

from accounts.models import User
from games.clocks.late_players import add_time
from games.engine.moves import Move, MoveType
from games.lobby import seats
from games.models import Game, PendingResult, Sanction
from games.models.game import OPEN, Status
from games.models.move import Source
from games.moderation import sanctions
from games.moderation.permissions import (
    audit,
    notify_player,
    require_administrator,
    require_over_game,
    require_over_player,
)
from games.play import apply, turns
from games.play.guards import not_active, require_running
from games.play.locking import apply_queued_moves, locked_game
from games.play.pauses import MAX_PAUSE
from games.play.store import LockedGame
from games.players import ratings
from perudo_api.common.json_types import format_time
from perudo_api.common.problems import conflict, invalid_field


def pause(*, staff: User, game_id: UUID, reason: str, until: datetime) -> None:
    """The players cannot end this pause."""
    with _intervening(staff, game_id, "pause", reason) as table:
        if table.game.status != Status.ACTIVE:
            raise not_active(table)
        if not table.now < until <= table.now + MAX_PAUSE:
            raise invalid_field("until", f"Give a date within the next {MAX_PAUSE.days} days.")
        table.game.pause_until, table.game.pause_votes = until, []
        turns.begin_pause(table)


def resume(*, staff: User, game_id: UUID, reason: str) -> None:
    with _intervening(staff, game_id, "resume", reason) as table:
        if table.game.status != Status.PAUSED:
            raise conflict("not_offered", "This game is not paused.")
        apply.resume_game(table, table.now)


def extend(*, staff: User, game_id: UUID, reason: str, hours: int) -> None:
    with _intervening(staff, game_id, "extend", reason) as table:
        require_running(table)
        add_time(table, hours * 3600)


def remove(*, staff: User, game_id: UUID, reason: str, player_id: UUID) -> None:
    with _intervening(staff, game_id, "remove_player", reason) as table:
        seat = next((seat for seat in table.seats if seat.user_id == player_id and not seat.out), None)
        if not (seat and seat.user and table.game.status in OPEN):
            raise conflict("not_playing", "That player is no longer in this game.")
        require_over_player(staff, seat.user)
        if table.game.running:
            apply.apply_move(table, apply.new_move(table, seat.number, Move(MoveType.REMOVED), Source.SERVER))
        else:
            seats.remove_seat(table, seat)
        notify_player(seat.user, "removed", reason=reason)


def cancel(*, staff: User, game_id: UUID, reason: str) -> None:
    """Nobody wins, and the hands in play are never shown."""
    with _intervening(staff, game_id, "cancel", reason) as table:
        if table.game.status not in OPEN:
            raise not_active(table)
        turns.stop_clocks(table)
        seats.cancel(table, "by_moderator")
        for seat in table.seats:
            notify_player(seat.user, "cancelled", reason=reason)


def annul(*, staff: User, game_id: UUID, reason: str) -> None:
    require_administrator(staff)
    with transaction.atomic():
        list(
            PendingResult.objects.filter(game=game_id).select_for_update()
        )  # If it is being counted now, wait for that.
        with _intervening(staff, game_id, "annul", reason) as table:
            if table.game.status != Status.FINISHED or not table.game.rated:
                raise conflict(
                    "not_offered", "Only the result of a finished, rated game can be annulled, and only once."
                )
            table.game.rated = False
            table.emit("result_annulled")
            for seat in table.seats:
                notify_player(seat.user, "annulled", reason=reason)
        ratings.reverse_rating_changes(table.game)


def hide_name(*, staff: User, game_id: UUID, reason: str) -> None:
    """It counts against whoever made the game, and so named it."""
    game = Game.objects.get(pk=game_id)
    if not (maker := game.events.get(seq=1).user):
        with _intervening(staff, game_id, "hide_name", reason) as table:
            table.game.name = ""
            table.emit("game_renamed")
        return
    sanctions.impose(staff=staff, player=maker, kind=Sanction.Kind.HIDE_NAME, reason=reason, game=game)


@contextmanager
def _intervening(staff: User, game_id: UUID, action: str, reason: str) -> Iterator[LockedGame]:
    with locked_game(game_id) as table:
        require_over_game(staff, table.game)
        apply_queued_moves(table)
        before = _summary(table)
        yield table
        audit(staff, action, table.game, reason, before, _summary(table))


def _summary(table: LockedGame) -> dict[str, Any]:
    game = table.game
    playing = [str(seat.user_id or seat.bot) for seat in table.seats if not seat.out]
    return {
        "status": game.status,
        "turn": game.turn,
        "deadline": format_time(game.deadline),
        "rated": game.rated,
        "named": bool(game.name),
        "playing": playing,
    }
