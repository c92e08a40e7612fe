"""A read that has to update a game's deadline does not wait for a lock that is stuck."""

import threading
from datetime import timedelta

from django.db import connection, transaction
from django.utils import timezone

from games.models import Game, Outage, Role
from perudo_api.common.database.reading import run
from tests.support.match import rigged


def test_a_read_after_an_outage_gives_up_on_a_stuck_lock(transactional_db, ann, bo, monkeypatch):
    match, locked, done = rigged(ann, bo), threading.Event(), threading.Event()
    before, now = match.deadline, timezone.now()
    Outage.objects.create(role=Role.WEB, started_at=now - timedelta(minutes=1), ended_at=now)

    def hold_the_lock():
        with transaction.atomic():
            run("SELECT set_config('idle_in_transaction_session_timeout', '0', true)")
            Game.objects.select_for_update().get()
            locked.set()
            done.wait(60)
        connection.close()

    monkeypatch.setattr("games.play.store.lock_timeout", lambda: "0")  # A writer would now wait for ever.
    holder = threading.Thread(target=hold_the_lock)
    holder.start()
    try:
        locked.wait(60)
        assert (match.deadline, holder.is_alive()) == (before, True)
    finally:
        done.set()
        holder.join()
    assert match.deadline > before
