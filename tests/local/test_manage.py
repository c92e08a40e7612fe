"""`perudo manage`."""

import pytest

from perudo_api.cli.main import main
from perudo_api.common.database.locks import limit_on_any_transaction


@pytest.mark.parametrize(
    ("command", "limit"), [("migrate", "'0s'"), ("loaddata", "'0s'"), ("shell", "'15s'"), ("ingest_mail", "'15s'")]
)
def test_only_work_on_a_stopped_site_may_fall_silent_in_a_transaction(settings, monkeypatch, command, limit):
    seen = []
    del settings.FROZEN_SECONDS
    monkeypatch.setenv("PERUDO_DATABASE_URL", "postgres://so-that-none-is-started")
    monkeypatch.setattr(
        "django.core.management.execute_from_command_line", lambda argv: seen.append(limit_on_any_transaction())
    )
    assert main(["manage", command]) == 0
    assert seen == [f"idle_in_transaction_session_timeout = {limit}"]
