"""A process that freezes inside a transaction blocks others only until the idle-in-transaction timeout."""

import select
import threading
from datetime import timedelta

import psycopg
import pytest
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from accounts.models import User
from games.clocks import sweep
from games.models import Game, PendingResult
from games.play.results import process_pending_results
from games.players import ratings
from perudo_api.common.database import base
from perudo_api.common.database.reading import run
from perudo_api.common.database.transactions import SET_IDLE_TIMEOUT
from tests.support.match import rigged

LIMIT = "SELECT current_setting('idle_in_transaction_session_timeout')"


@pytest.mark.parametrize("direct", [True, False], ids=["direct", "behind a pooler"])
def test_a_frozen_transaction_loses_its_locks(at_once, ann, settings, monkeypatch, direct):
    monkeypatch.setattr(base, "is_direct_connection", lambda link: direct)
    locked, written = threading.Event(), threading.Event()

    def freeze():
        settings.FROZEN_SECONDS = 1
        connection.close()
        with pytest.raises(OperationalError), transaction.atomic():  # noqa: PT012
            User.objects.update(timezone="Asia/Tokyo")
            settings.FROZEN_SECONDS = 0
            locked.set()
            assert written.wait(30)

    def write():
        assert locked.wait(60)
        User.objects.update(timezone="Europe/Berlin")
        written.set()

    at_once(freeze, write)
    assert User.objects.get().timezone == "Europe/Berlin"


def test_a_poolers_session_is_left_as_it_was(at_once, settings, monkeypatch):
    monkeypatch.setattr(base, "is_direct_connection", lambda link: False)
    settings.FROZEN_SECONDS = 20

    def inside_and_after():
        with transaction.atomic():
            inside = run(LIMIT)
        return inside + run(LIMIT)

    assert at_once(inside_and_after) == [[("1min",), ("0",)]]


def freeze_until_disconnected(*_, **__):
    """The error's text varies: libpq reports Postgres's reason or the closed socket, whichever it notices first."""
    run(f"SELECT {SET_IDLE_TIMEOUT}", "1ms")
    assert select.select([connection.connection.fileno()], [], [], 60)[0]
    run("SELECT 1")


def test_a_worker_that_resumes_does_not_treat_its_game_as_broken(at_once, ann, bo, monkeypatch):
    game = Game.objects.get(pk=rigged(ann, bo).id)
    monkeypatch.setattr(sweep, "_do_what_is_due", freeze_until_disconnected)
    with pytest.raises(OperationalError):
        at_once(lambda: sweep.process_due_game(game.pk))
    assert Game.objects.get().due_at == game.due_at


def test_a_worker_that_resumes_does_not_treat_its_pending_result_as_broken(at_once, ann, bo, monkeypatch, caplog):
    PendingResult.objects.create(game_id=rigged(ann, bo).id, due_at=timezone.now())
    monkeypatch.setattr(ratings, "count_game", freeze_until_disconnected)
    with pytest.raises(OperationalError):
        at_once(process_pending_results)
    assert "cannot be counted" not in caplog.text


def test_a_web_server_that_resumes_answers_503(at_once, ann, bo, monkeypatch):
    match = rigged(ann, bo)
    monkeypatch.setattr("games.play.locking.LONGEST_WITHOUT_LOCK", timedelta(seconds=-1))  # So that it takes the lock.
    monkeypatch.setattr("games.play.store.LockedGame.save", freeze_until_disconnected)
    [answer] = at_once(lambda: match.send(ann, "1x2", turn=0))
    assert (answer.status, match.view()["turn"]) == (503, 0)


def test_any_error_on_a_broken_connection_is_an_operational_error(at_once):
    """psycopg raises InternalError when a COMMIT also reads the error that a pooler sends before disconnecting."""

    def commit():
        with pytest.raises(OperationalError):
            run("SELECT pg_terminate_backend(pg_backend_pid())")
        with connection.wrap_database_errors:
            raise psycopg.InternalError("received 2 results from command 'COMMIT'")

    with pytest.raises(OperationalError, match="2 results"):
        at_once(commit)
