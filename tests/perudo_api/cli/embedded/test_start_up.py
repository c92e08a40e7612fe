"""What stops `perudo up` is told in one line."""

import pytest

from perudo_api.cli.embedded import binaries
from perudo_api.cli.embedded.postgres import Postgres
from perudo_api.common.data_folder import DataFolder
from tests.support.system import free_port, perudo


def refusal(folder, *arguments, **settings):
    done = perudo("up", "--data-dir", folder, "--port", free_port(), "--smtp-port", free_port(), *arguments, **settings)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    return done.stderr


def test_a_download_that_fails(tmp_path):
    (tmp_path / "empty").mkdir()
    settings = {"PERUDO_CACHE_DIR": str(tmp_path / "cache"), "PERUDO_CONDA_CHANNEL": (tmp_path / "empty").as_uri()}
    assert "Could not fetch valkey-server" in refusal(tmp_path / "data", PERUDO_BINARIES="fetch", **settings)


def test_a_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    assert "as the data folder" in refusal(tmp_path / "file" / "data")


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("PERUDO_DATABASE_URL", "sqlite:///games.db", "PERUDO_DATABASE_URL must be a URL that begins with postgres://"),
        ("PERUDO_DATABASE_URL", "postgres://ann:hunter2@127.0.0.1:{port}/games", "Cannot use the database"),
        ("PERUDO_RATE_LIMITS", "maybe", "PERUDO_RATE_LIMITS must be on or off"),
        ("PERUDO_KEEP_DAYS", "29", "PERUDO_KEEP_DAYS must be a whole number from 30"),
        ("PERUDO_WORKERS", "many", "PERUDO_WORKERS must be a whole number"),
    ],
)
def test_a_wrong_setting(tmp_path, name, value, words):
    line = refusal(tmp_path, **{name: value.format(port=free_port())})
    assert words in line
    assert "hunter2" not in line


def test_a_folder_gets_the_postgres_that_wrote_it(tmp_path, monkeypatch):
    programs = tmp_path / "bin"
    monkeypatch.setattr(binaries, "fetch", lambda package, major: programs / f"{package}-{major}")
    monkeypatch.setattr(binaries, "_major", lambda program, **account: 99 if programs in program.parents else 15)
    folder = DataFolder(tmp_path)
    folder.cluster.mkdir(parents=True)
    (folder.cluster / "PG_VERSION").write_text("99\n")
    assert Postgres(folder).programs == programs / "postgresql-99"
