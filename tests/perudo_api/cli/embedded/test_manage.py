"""`perudo manage`."""

import io
import os

import pytest
from django.core.management import CommandError, call_command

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


@pytest.mark.parametrize(
    ("options", "reason"),
    [([], "has no database"), (["--env-file", "missing.env"], "Cannot read"), (["--env-file"], "expected one")],
    ids=["no settings", "no file", "bad option"],
)
def test_a_pipe_that_is_not_set_up_creates_nothing_and_is_retried(tmp_path, monkeypatch, capsys, options, reason):
    monkeypatch.setenv("PERUDO_DATA_DIR", str(tmp_path / "data"))
    with pytest.raises(SystemExit) as stop:
        main(["manage", "ingest_mail", *options])
    assert (stop.value.code, list(tmp_path.iterdir())) == (os.EX_TEMPFAIL, [])
    assert reason in capsys.readouterr().err


def test_an_unexpected_error_in_the_pipe_is_retried(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"To: a@example.org")))
    monkeypatch.setattr("games.management.commands.ingest_mail.receive", lambda *given: 1 / 0)
    with pytest.raises(CommandError) as stop:
        call_command("ingest_mail")
    assert stop.value.returncode == os.EX_TEMPFAIL
