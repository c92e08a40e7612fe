"""One game under its lock. Services change it in memory, and it is stored when the lock is given up."""

from datetime import datetime
from typing import Any, TypeVar
from uuid import UUID

from django.db.models import Model
from django.utils import timezone

from accounts.models import User
from games.engine.clock import TurnClock
from games.models import ChatMessage, Event, Round, Seat
from games.models.game import Status
from games.play.notifications import notifications_for_events
from games.play.state import GameState
from perudo_api.common.database.reading import run
from perudo_api.common.database.transactions import SET_IDLE_TIMEOUT, idle_timeout
from perudo_api.common.database.writing import Change, columns_of, store
from perudo_api.common.feeds import notify_after_commit
from perudo_api.common.tasks import send_task_on_commit
from perudo_api.outbox.enqueue import enqueue

Row = TypeVar("Row", bound=Model)

BY_ID = "games_game g WHERE g.id = %s"


class LockedGame(GameState):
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
        enqueue(notifications_for_events(self, [row for row in self._new if isinstance(row, Event)]))
        if any(isinstance(row, Event | ChatMessage) for row in self._new):
            notify_after_commit(f"game:{game.pk}", game.seq + game.chat_count)
        self._read, self._new = [], []
        if game.queued or (game.status == Status.ACTIVE and game.bots_at and game.bots_at <= self.now):
            send_task_on_commit("games.tend", str(game.pk))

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
    statement = f"SELECT g.id, {SET_IDLE_TIMEOUT} FROM {picking} LIMIT 1 FOR NO KEY UPDATE OF g"
    found = run(statement + " SKIP LOCKED" * skip_locked, idle_timeout(), *values)
    return found[0][0] if found else None
