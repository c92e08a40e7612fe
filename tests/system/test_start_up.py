"""When `perudo up` cannot start, it gives the reason in one line."""

import pytest

from tests.support.system import free_port, perudo


def refusal(folder, *arguments, **settings):
    done = perudo("up", "--data-dir", folder, "--port", free_port(), "--smtp-port", free_port(), *arguments, **settings)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    return done.stderr


def test_a_download_that_fails_is_reported(tmp_path):
    (tmp_path / "empty").mkdir()
    settings = {"PERUDO_CACHE_DIR": str(tmp_path / "cache"), "PERUDO_CONDA_CHANNEL": (tmp_path / "empty").as_uri()}
    assert "Could not fetch valkey-server" in refusal(tmp_path / "data", PERUDO_BINARIES="fetch", **settings)


def test_a_folder_that_cannot_be_made_is_reported(tmp_path):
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
def test_a_wrong_setting_is_reported(tmp_path, name, value, words):
    line = refusal(tmp_path, **{name: value.format(port=free_port())})
    assert words in line
    assert "hunter2" not in line
