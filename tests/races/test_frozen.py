"""A process that freezes inside any transaction holds the others up for seconds, not for as long as it is frozen."""

import threading

import pytest
from django.db import DatabaseError, connection, transaction

from accounts.models import User
from perudo_api.common.database import base
from perudo_api.common.database.reading import run

LIMIT = "SELECT current_setting('idle_in_transaction_session_timeout')"


@pytest.mark.parametrize("direct", [True, False], ids=["direct", "behind a pooler"])
def test_its_locks_are_taken_away(at_once, ann, settings, monkeypatch, direct):
    monkeypatch.setattr(base, "is_direct", lambda link: direct)
    locked, written = threading.Event(), threading.Event()

    def freeze():
        settings.FROZEN_SECONDS = 1
        connection.close()
        with pytest.raises(DatabaseError), transaction.atomic():  # noqa: PT012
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
    monkeypatch.setattr(base, "is_direct", lambda link: False)
    settings.FROZEN_SECONDS = 20

    def inside_and_after():
        with transaction.atomic():
            inside = run(LIMIT)
        return inside + run(LIMIT)

    assert at_once(inside_and_after) == [[("1min",), ("0",)]]
