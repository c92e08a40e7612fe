"""What staff can do to a game. Each goes through the table and the engine, as play does."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import transaction

from accounts.models import User
from games.engine.moves import Move, MoveType
from games.models import Game, Sanction, Tally
from games.models.game import OPEN, Status
from games.models.move import Source
from games.moderation import sanctions
from games.moderation.authority import audit, require_administrator, require_over_game, require_over_player, tell
from games.services import flow, lobby, standings, turns
from games.services.guards import not_active, require_running
from games.services.hosting import add_time
from games.services.moves import catch_up
from games.services.pauses import LONGEST_PAUSE
from games.services.table import Table, open_table
from perudo_api.common.problems import conflict, invalid_field
from perudo_api.common.times import stamp


def pause(*, staff: User, game_id: UUID, reason: str, until: datetime) -> None:
    """The players cannot end this pause."""
    with _intervening(staff, game_id, "pause", reason) as table:
        if table.game.status != Status.ACTIVE:
            raise not_active(table)
        if not table.now < until <= table.now + LONGEST_PAUSE:
            raise invalid_field("until", f"Give a date within the next {LONGEST_PAUSE.days} days.")
        table.game.pause_until, table.game.pause_votes = until, []
        turns.begin_pause(table)


def resume(*, staff: User, game_id: UUID, reason: str) -> None:
    with _intervening(staff, game_id, "resume", reason) as table:
        if table.game.status != Status.PAUSED:
            raise conflict("not_offered", "This game is not paused.")
        flow.resume(table, table.now)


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
            flow.make_move(table, flow.new_move(table, seat.number, Move(MoveType.REMOVED), Source.SERVER))
        else:
            lobby.unseat(table, seat)
        tell(seat.user, "removed", reason=reason)


def cancel(*, staff: User, game_id: UUID, reason: str) -> None:
    """Nobody wins, and the hands in play are never shown."""
    with _intervening(staff, game_id, "cancel", reason) as table:
        if table.game.status not in OPEN:
            raise not_active(table)
        turns.stop_clocks(table)
        lobby.cancel(table, "by_moderator")
        for seat in table.seats:
            tell(seat.user, "cancelled", reason=reason)


def annul(*, staff: User, game_id: UUID, reason: str) -> None:
    require_administrator(staff)
    with transaction.atomic():
        list(Tally.objects.filter(game=game_id).select_for_update())  # If it is being counted now, wait for that.
        with _intervening(staff, game_id, "annul", reason) as table:
            if table.game.status != Status.FINISHED or not table.game.rated:
                raise conflict(
                    "not_offered", "Only the result of a finished, rated game can be annulled, and only once."
                )
            table.game.rated = False
            table.emit("result_annulled")
            for seat in table.seats:
                tell(seat.user, "annulled", reason=reason)
        standings.compensate(table.game)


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
def _intervening(staff: User, game_id: UUID, action: str, reason: str) -> Iterator[Table]:
    with open_table(game_id) as table:
        require_over_game(staff, table.game)
        catch_up(table)
        before = _summary(table)
        yield table
        audit(staff, action, table.game, reason, before, _summary(table))


def _summary(table: Table) -> dict[str, Any]:
    game = table.game
    playing = [str(seat.user_id or seat.bot) for seat in table.seats if not seat.out]
    return {
        "status": game.status,
        "turn": game.turn,
        "deadline": stamp(game.deadline),
        "rated": game.rated,
        "named": bool(game.name),
        "playing": playing,
    }
