"""One game under its lock. Services change it in memory, and it is stored when the lock is given up."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, TypeVar
from uuid import UUID

from django.db import transaction
from django.db.models import Model
from django.utils import timezone

from accounts.models import User
from games.engine.clock import TurnClock
from games.models import ChatMessage, Event, Round, Seat
from games.models.game import Status
from games.notifications import news
from games.selectors.state import GameState, load_state, no_such_game
from perudo_api.common.database.locks import UNLESS_FROZEN, frozen_after
from perudo_api.common.database.reading import run
from perudo_api.common.database.writing import Change, columns_of, store
from perudo_api.common.feeds import signal_after_commit
from perudo_api.common.wake import wake
from perudo_api.outbox.posting import post

Row = TypeVar("Row", bound=Model)

BY_ID = "games_game g WHERE g.id = %s"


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
        self.add(Event(game_id=self.game.pk, seq=self.game.seq, type=kind, at=self.now, data=data, user=user))

    def save(self) -> None:
        game = self.game
        game.due_at = self._next_due()
        self._store()
        post(news(self, [row for row in self._new if isinstance(row, Event)]))
        if any(isinstance(row, Event | ChatMessage) for row in self._new):
            signal_after_commit(f"game:{game.pk}", game.seq + game.chat_count)
        self._read, self._new = [], []
        if game.queued or (game.status == Status.ACTIVE and game.bots_at and game.bots_at <= self.now):
            wake("games.tend", str(game.pk))

    def _store(self) -> None:
        changed: list[Change] = []
        for row, before in self._read:
            now = vars(row)
            if now != before and (
                columns := tuple(name for name in columns_of(type(row)) if now[name] != before[name])
            ):
                changed.append((row, columns))
        if rounds := [row for row in self._new if isinstance(row, Round)]:
            # The old round must end before the next begins, which must have its key before its hands do.
            store(changed=changed)
            store(new=rounds)
            changed = []
        store(changed=changed, new=[row for row in self._new if row._state.adding])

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


def lock_first(picking: str, *values: object, skip_locked: bool = False) -> UUID | None:
    """Lock the first game `g` that `picking` finds, and return its id.

    Read the game afterwards: a statement that waits for a lock sees all other rows as they were before.
    Without NO KEY, the lock would also block inserts that only refer to the game.
    """
    statement = f"SELECT g.id, {UNLESS_FROZEN} FROM {picking} LIMIT 1 FOR NO KEY UPDATE OF g"
    found = run(statement + " SKIP LOCKED" * skip_locked, frozen_after(), *values)
    return found[0][0] if found else None


@contextmanager
def open_table(game_id: UUID) -> Iterator[Table]:
    """Lock a game, and store its changes in the same transaction. An exception leaves it as it was."""
    with transaction.atomic():
        if not lock_first(BY_ID, str(game_id)):
            raise no_such_game()
        table = Table(load_state(game_id))
        yield table
        table.save()
