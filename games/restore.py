"""Making games fit to go on after a restore. Since the backup, players may have seen dice, and even the secret."""

import secrets
from dataclasses import replace
from datetime import datetime, timedelta
from uuid import UUID

import orjson
from django.utils import timezone

from accounts.models import IdempotencyKey
from accounts.notifications import notifications_for
from games.engine.dice import SECRET_BYTES, commitment
from games.models import Game
from games.models.game import OPEN
from games.models.move import MoveStatus
from games.play import apply, turns
from games.play.locking import locked_game
from games.play.presenters import game_json
from games.play.state import load_state
from games.play.store import LockedGame
from perudo_api.common.json_types import format_time
from perudo_api.common.problems import conflict
from perudo_api.outbox.enqueue import enqueue

_BRISK = timedelta(days=100)  # For this long a counter's mark rises fast. Then it slows, so as to fit 32 bits.


def restart_games(*, backup_at: datetime) -> int:
    """Call it in the transaction that loads the backup. Return how many games were open."""
    game_ids = list(Game.objects.filter(status__in=OPEN).values_list("pk", flat=True))
    for game_id in game_ids:
        try:
            with locked_game(game_id) as table:
                _restart(table, backup_at)
        except Exception as error:
            error.add_note(f"Game {game_id} could not be dealt afresh.")
            raise
    _refresh_stored_answers(set(game_ids))
    return len(game_ids)


def _restart(table: LockedGame, backup_at: datetime) -> None:
    """Every counter leaps past all that it can have reached since, so that nothing old names a new position.

    Nothing tells how far it came, or how often this backup was restored before. But no game outruns the clock, so
    the marks follow from the game's age.
    """
    game, secret = table.game, secrets.token_bytes(SECRET_BYTES)
    age = max(table.now - game.created_at, timedelta())
    mark = 100_000 + int((age + 100 * min(age, _BRISK)).total_seconds())
    number = max(1000 + int(age.total_seconds()), game.round_number + 1, *(r["round"] + 1 for r in game.redeals))
    last_kept = game.seq
    game.turn, game.seq, game.chat_count = (max(mark, now + 1) for now in (game.turn, game.seq, game.chat_count))
    redeal = {"round": number, "turn": game.turn, "roll_off": not game.running, "secret": secret.hex()}
    game.redeals = [*game.redeals, redeal]
    _reject_queue(table)
    table.emit("game_restored", after=last_kept, backup_at=format_time(backup_at), commitment=commitment(secret))
    if game.running:
        mover, extra_seconds = game.to_move, table.clock.extra_seconds
        apply.deal_again(table, number)
        if game.to_move == mover:
            turns.set_clock(table, replace(table.clock, extra_seconds=extra_seconds))
    for seat in table.seats:
        if seat.user and not seat.out and not seat.user.is_shut_out(table.now):
            enqueue(notifications_for(seat.user, "restored", str(game.pk), backup_at=format_time(backup_at)))


def _reject_queue(table: LockedGame) -> None:
    game = table.game
    if game.queued:
        detail = "The game was restored from a backup before this move was played. Look at it again, then decide."
        error = conflict("stale_turn", detail, turn=game.turn).as_json()
        game.moves.filter(status=MoveStatus.QUEUED).update(status=MoveStatus.REJECTED, error=error)
        game.queued = 0


def _refresh_stored_answers(game_ids: set[UUID]) -> None:
    """A repeated request must still have no second effect, but its first answer shows a hand that is gone."""
    live = IdempotencyKey.objects.filter(created_at__gt=timezone.now() - IdempotencyKey.LIFE)
    for stored in live.select_related("user").iterator():
        body = orjson.loads(stored.body)
        if isinstance(body, dict) and "fairness" in body and UUID(body["id"]) in game_ids:
            state = load_state(UUID(body["id"]))
            if state.seat_of(stored.user):  # Someone who has left had no hand, and may not see the game any more.
                stored.body = orjson.dumps(game_json(state, stored.user))
                stored.save(update_fields=["body"])
