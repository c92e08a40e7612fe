"""What a role that runs alone checks before it starts."""

import time
from contextlib import nullcontext
from unittest.mock import MagicMock, Mock

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError

from perudo_api.cli.embedded import migrate
from perudo_api.cli.main import main


@pytest.mark.parametrize("role", ["web", "worker", "beat", "smtp", "imap"])
def test_every_missing_setting_is_named_in_one_line(role, monkeypatch, capsys):
    monkeypatch.delenv("PERUDO_SECRET_KEY")
    assert main([role]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert "PERUDO_DATABASE_URL" in line
    assert "PERUDO_BROKER_URL" in line
    assert ("PERUDO_SECRET_KEY" in line) == (role == "web")


@pytest.mark.parametrize(("error", "words"), [(600, "ahead of"), (-600, "behind")])
def test_a_clock_that_is_off_is_refused(db, monkeypatch, error, words):
    migrate._compare_clocks()
    true_time = time.time
    monkeypatch.setattr(time, "time", lambda: true_time() + error)
    with pytest.raises(ImproperlyConfigured, match=f"s {words} the database's"):
        migrate._compare_clocks()


@pytest.mark.parametrize(("cause", "tries"), [("Connection refused", 2), ("password authentication failed", 1)])
def test_it_waits_for_a_database_that_is_down_but_not_for_a_wrong_password(monkeypatch, cause, tries):
    cursor = Mock(side_effect=[OperationalError(cause), MagicMock()])
    monkeypatch.setattr(migrate, "connection", Mock(cursor=cursor))
    with pytest.raises(OperationalError, match=cause) if tries == 1 else nullcontext():
        migrate._wait_for_the_database()
    assert cursor.call_count == tries
