"""A game that is open for writing. Callers change it in memory, and `save` writes what differs from what was loaded."""

from datetime import datetime
from functools import cache
from typing import Any, TypeVar
from uuid import UUID

from django.contrib.postgres.fields import ArrayField
from django.db import transaction
from django.db.models import JSONField, Model
from django.utils import timezone

from accounts.models import User
from games.engine.clock import TurnClock
from games.models import ChatMessage, Event, PendingResult, Seat
from games.models.game import OPEN, Status
from games.play.events import GameEvent
from games.play.notifications import notifications_for_chat, notifications_for_events
from games.play.state import GameState
from perudo_api.common.database.reading import new_row, run
from perudo_api.common.database.statements import Query
from perudo_api.common.database.transactions import SET_IDLE_TIMEOUT, idle_timeout, lock_timeout
from perudo_api.common.database.writing import Change, columns_of, store
from perudo_api.common.feeds import notify_after_commit
from perudo_api.common.tasks import send_task_on_commit
from perudo_api.common.throttled_tasks import ThrottledTask
from perudo_api.outbox.enqueue import wake_senders

Row = TypeVar("Row", bound=Model)

BY_ID = "games_game g WHERE g.id = %s"
_UNCHANGED = f"{BY_ID} AND g.revision = %s"
_SET_TIMEOUTS = f"{SET_IDLE_TIMEOUT}, set_config('lock_timeout', %s, true)"
_MUTABLE = (list, dict)
_COUNT_RESULTS = ThrottledTask("games.tally", pause_seconds=1)


class LockedGame(GameState):
    """Get one from `games.play.locking`."""

    def __init__(self, state: GameState) -> None:
        super().__init__(state.game, state.seats, state.rounds, state.latest_outage, state.chat)
        self.now = timezone.now()  # Read after the lock is taken, so that time never runs backwards within a game.
        # What a player can have seen. Queued moves may advance the game before the caller gets it.
        self.turn_when_locked, self.round_when_locked = self.game.turn, self.game.round_number
        self.queued_when_locked = self.game.queued
        self._saved_version = self._version
        self.timeout_not_before: datetime | None = None
        self._loaded: list[tuple[Model, dict[str, Any]]] = []
        self._new: list[Model] = []
        self._events: list[GameEvent] = []
        self.track(self.game, *self.seats)
        for loaded_round in self.rounds:
            self.track(loaded_round.row, *loaded_round.hand_rows.values())

    @property
    def clock(self) -> TurnClock:
        return TurnClock.from_json(self.game.turn_clock)

    @property
    def mover(self) -> Seat:
        assert self.game.to_move is not None
        return self.seats[self.game.to_move]

    @property
    def past_end(self) -> bool:
        """Whether the stored end date has come. An outage that is not yet known may still move it."""
        return self.game.ends_at is not None and self.game.ends_at <= self.now

    @property
    def bots_are_due(self) -> bool:
        game = self.game
        return game.status == Status.ACTIVE and bool(game.bots_at and game.bots_at <= self.now) and not self.past_end

    @property
    def _version(self) -> int:
        """It rises with every event, and with every change to the chat."""
        return self.game.seq + self.game.chat_count

    def track(self, *rows: Model) -> None:
        """Have `save` insert these rows, or write any later change to them, even one made inside a list or dict."""
        for row in rows:
            if row._state.adding:
                self._new.append(row)
            else:
                self._loaded.append((row, _snapshot(row)))

    def add(self, row: Row) -> Row:
        self._new.append(row)
        return row

    def add_event(self, event: GameEvent, user: User | None = None) -> None:
        game, data = self.game, _deep_copy(event.data())  # Copied, since it may share a list with a row.
        game.seq += 1
        self._events.append(event)
        self.add(new_row(Event, game_id=game.pk, seq=game.seq, type=event.type, at=self.now, data=data, user=user))

    def save(self, *, lock: bool = False) -> None:
        """Pass `lock` if the game was loaded without its lock. ConditionFailed then means that another writer has it,
        or has had it since, and that nothing was written.

        The revision rises even if nothing has changed: this writer may have acted on what it read, as by deleting a
        `Recheck`, so one that read the game earlier must read it again.
        """
        game = self.game
        condition = _lock_query(_UNCHANGED, game.pk, game.revision, skip_locked=True) if lock else None
        game.revision += 1
        game.due_at = self._next_due()
        if game.status not in OPEN and self._version != self._saved_version:
            for seat in self.seats:
                seat.closed_at = self.now
        news = notifications_for_events(self, self._events)
        for message in (row for row in self._new if isinstance(row, ChatMessage)):
            news += notifications_for_chat(self, message)
        self._new += news  # They take no statement of their own, and the game's NOTIFY wakes its players' streams.
        store(changed=self._changes(), new=[row for row in self._new if row._state.adding], condition=condition)
        wake_senders(news)
        if any(isinstance(row, PendingResult) for row in self._new):
            transaction.on_commit(_COUNT_RESULTS.wake)
        if self._version != self._saved_version:
            notify_after_commit(f"game:{game.pk}", self._version)
        self._saved_version = self._version
        self._loaded, self._new, self._events = [], [], []
        if game.queued or self.bots_are_due:
            send_task_on_commit("games.tend", str(game.pk))

    def _changes(self) -> list[Change]:
        changed: list[Change] = []
        for row, before in self._loaded:
            now = vars(row)
            if now != before and (columns := [name for name in columns_of(type(row)) if now[name] != before[name]]):
                changed.append((row, tuple(columns)))
        return changed

    def _next_due(self) -> datetime | None:
        game = self.game
        if game.queued:
            return min(game.due_at or self.now, self.now)
        if game.status == Status.WAITING:
            return game.expires_at
        if not game.running:
            return None
        if game.played_out:
            return self.now
        return min(filter(None, [self._next_due_in_turn(), *game.end_warnings_due, game.ends_at]), default=None)

    def _next_due_in_turn(self) -> datetime | None:
        game = self.game
        if game.status == Status.PAUSED:
            return game.pause_until
        if self.mover.automatic:
            return game.bots_at
        deadline = self.timeout_not_before or game.deadline
        return min(filter(None, [game.bots_at, self.clock.next_nudge(game.pace.nudges), deadline]))


def lock_first(picking: str, *values: object, skip_locked: bool = False) -> UUID | None:
    """Lock the first game `g` that the FROM clause `picking` finds, and return its id.

    Load the game in a later statement: one that has waited for a lock sees all other rows as they were before the wait.
    Without NO KEY, the lock would also block inserts that only refer to the game.
    """
    query = _lock_query(picking, *values, skip_locked=skip_locked)
    found = run(query.sql, *query.values)
    return found[0][0] if found else None


def _lock_query(picking: str, *values: object, skip_locked: bool) -> Query:
    statement = f"SELECT g.id, {_SET_TIMEOUTS} FROM {picking} LIMIT 1 FOR NO KEY UPDATE OF g"
    return Query(statement + " SKIP LOCKED" * skip_locked, (idle_timeout(), lock_timeout(), *values))


def _snapshot(row: Model) -> dict[str, Any]:
    values = vars(row).copy()
    for name in _mutable_columns(type(row)):
        if type(values[name]) in _MUTABLE:
            values[name] = _deep_copy(values[name])
    return values


@cache
def _mutable_columns(model: type[Model]) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields if isinstance(field, JSONField | ArrayField)]


def _deep_copy(value: Any) -> Any:
    """Copy nested lists and dicts only. `copy.deepcopy` is far slower, and this runs for every move."""
    copy = value.copy()
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if type(item) in _MUTABLE:
            copy[key] = _deep_copy(item)
    return copy
