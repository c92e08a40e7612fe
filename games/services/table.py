"""One game under its lock. Services change it in memory, and it is stored when the lock is given up."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, TypeVar
from uuid import UUID

from django.db import transaction
from django.db.models import Model, QuerySet
from django.utils import timezone

from accounts.models import User
from games.engine.clock import TurnClock
from games.models import Bid, ChatMessage, Event, Game, Hand, Round, Seat, StoredMove, Tally
from games.models.game import Status
from games.notifications import news
from games.selectors.state import GameState, load_states, no_such_game
from perudo_api.common.feeds import signal_after_commit
from perudo_api.common.wake import wake
from perudo_api.outbox.posting import post

Row = TypeVar("Row", bound=Model)

_INSERT_ORDER: tuple[type[Model], ...] = (Game, Seat, Round, Hand, Bid, StoredMove, Event, ChatMessage, Tally)


class Table(GameState):
    """A changed row is found by comparing it with what was read, so give a list field a new list: never edit one."""

    def __init__(self, state: GameState) -> None:
        super().__init__(state.game, state.seats, state.rounds)
        self.now = timezone.now()  # Read once the lock is held, so it never runs backwards within a game.
        self._read: list[tuple[Model, dict[str, Any]]] = []
        self._new: list[Model] = []
        self.watch(self.game, *self.seats)
        if self.game.running:
            self.watch(self.round.row, *self.round.hand_rows.values())

    @property
    def clock(self) -> TurnClock:
        return TurnClock.from_json(self.game.turn_clock)

    @property
    def mover(self) -> Seat:
        assert self.game.to_move is not None
        return self.seats[self.game.to_move]

    def watch(self, *rows: Model) -> None:
        for row in rows:
            if row._state.adding:
                self._new.append(row)
            else:
                self._read.append((row, dict(vars(row))))

    def add(self, row: Row) -> Row:
        self._new.append(row)
        return row

    def emit(self, kind: str, user: User | None = None, **data: Any) -> None:
        """Announce a public fact."""
        self.game.seq += 1
        self.add(Event(game=self.game, seq=self.game.seq, type=kind, at=self.now, data=data, user=user))

    def save(self) -> None:
        game = self.game
        game.due_at = self._next_due()
        for row, before in self._read:
            columns = (field.attname for field in row._meta.concrete_fields)
            if changed := [column for column in columns if getattr(row, column) != before[column]]:
                row.save(update_fields=changed)
        for model in _INSERT_ORDER:
            if rows := [row for row in self._new if type(row) is model]:
                model._default_manager.bulk_create(rows)
        post(news(self, [row for row in self._new if isinstance(row, Event)]))
        if any(isinstance(row, Event | ChatMessage) for row in self._new):
            signal_after_commit(f"game:{game.pk}")
        self._read, self._new = [], []
        if game.queued or (game.status == Status.ACTIVE and game.bots_at and game.bots_at <= self.now):
            wake("games.tend", str(game.pk))

    def _next_due(self) -> datetime | None:
        game = self.game
        if game.queued:
            return min(game.due_at or self.now, self.now)
        if game.status == Status.WAITING:
            return game.expires_at
        if game.status == Status.PAUSED:
            return game.pause_until
        if game.status != Status.ACTIVE:
            return None
        if self.mover.automatic:
            return game.bots_at
        return min(filter(None, [game.bots_at, self.clock.next_nudge(game.pace.nudges), game.deadline]))


def locking(game_id: UUID, *, skip_locked: bool = False) -> QuerySet[Game]:
    # Without `no_key`, the lock would also block inserts that only refer to the game.
    return Game.objects.select_for_update(no_key=True, of=("self",), skip_locked=skip_locked).filter(pk=game_id)


@contextmanager
def open_table(game_id: UUID) -> Iterator[Table]:
    """Lock a game, and store its changes in the same transaction. An exception leaves it as it was."""
    with transaction.atomic():
        if not (games := list(locking(game_id))):
            raise no_such_game()
        table = Table(load_states(games)[0])
        yield table
        table.save()
