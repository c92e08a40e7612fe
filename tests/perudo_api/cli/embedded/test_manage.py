"""`perudo manage`."""

import os

import pytest

from perudo_api.cli.main import main
from perudo_api.common.data_folder import DataFolder
from perudo_api.common.database.transactions import default_idle_timeout_setting


@pytest.mark.parametrize(
    ("command", "limit"), [("migrate", "'0s'"), ("loaddata", "'0s'"), ("shell", "'15s'"), ("ingest_mail", "'15s'")]
)
def test_only_migrate_and_loaddata_have_no_idle_timeout(settings, monkeypatch, command, limit):
    seen = []
    del settings.FROZEN_SECONDS
    monkeypatch.setenv("PERUDO_DATABASE_URL", "postgres://so-that-none-is-started")
    monkeypatch.setattr(
        "django.core.management.execute_from_command_line", lambda argv: seen.append(default_idle_timeout_setting())
    )
    assert main(["manage", command]) == 0
    assert seen == [f"idle_in_transaction_session_timeout = {limit}"]


@pytest.mark.skipif(os.geteuid() != 0, reason="Only root can take a folder from its owner.")
@pytest.mark.parametrize("command", [["manage", "check"], ["backup"]], ids=" ".join)
def test_root_does_not_take_a_stopped_servers_database_from_its_owner(tmp_path, monkeypatch, capsys, command):
    monkeypatch.setenv("PERUDO_DATA_DIR", str(tmp_path))
    cluster = DataFolder.chosen().cluster
    cluster.mkdir(parents=True)
    os.chown(cluster, 4321, 4321)
    assert main(command) == 1
    assert "belongs to the user 4321" in capsys.readouterr().err
