import os
import shutil
import stat
from contextlib import nullcontext
from pathlib import Path

import pytest
from django.db import connection, transaction
from django.utils.html import escape

from games.models import Backup, Role
from perudo_api.cli import site_data
from perudo_api.cli.main import main
from perudo_api.cli.operations.backup import reading
from tests.games.moderation.conftest import staff_member


@pytest.fixture
def backup(clock, monkeypatch):
    """Run `perudo backup` on the test's database."""
    monkeypatch.setattr("perudo_api.cli.embedded.postgres.is_embedded", lambda: False)
    monkeypatch.setattr(site_data, "open_site", lambda *_: nullcontext())
    return lambda *arguments: main(["backup", *map(str, arguments)])


def front_page(staff):
    return staff.browser.get("/admin/").text.replace("\xa0", " ")


def test_the_dashboard_shows_the_age_of_the_last_complete_backup(backup, clock, tmp_path, monkeypatch):
    boss, mod, file = staff_member("boss", is_superuser=True), staff_member("mod"), tmp_path / "<b>.zip"
    assert "None is recorded" in front_page(boss)
    assert backup(file) == 0
    clock.skip(2 * 3600, down=list(Role))

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    assert backup(tmp_path) == 1
    assert "It was made 2 hours ago." in front_page(mod)
    assert f"written to {escape(file)} on " in front_page(boss)
    assert str(tmp_path) not in front_page(mod)
    Backup.objects.update(made_at=clock.now - 2 * Backup.MAX_AGE, restored=True)
    assert "3 days ago, so a new one is overdue. The site was restored from it." in front_page(mod)


def test_a_read_only_database_is_still_backed_up(backup, tmp_path, capsys):
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL transaction_read_only = on")
        assert backup(tmp_path / "standby.zip") == 0
    assert "The backup is good, but the dashboard will not show it" in capsys.readouterr().err
    with reading(tmp_path / "standby.zip") as (_, manifest):
        assert "games_game" in manifest.columns


def test_keep_deletes_only_this_sites_older_dated_backups(backup, clock, tmp_path):
    made = []
    for _ in range(4):
        assert backup(tmp_path) == 0
        made.append(max(tmp_path.iterdir()))
        clock.skip(60, down=list(Role))
    made[0].write_text("A file that has taken the name.")
    another_sites = shutil.copy(made[1], tmp_path / "perudo-20200101-000000.zip")
    assert backup(tmp_path / "before-the-upgrade.zip") == 0
    assert backup(tmp_path, "--keep", 2) == 0
    left = {made[0], another_sites, tmp_path / "before-the-upgrade.zip", made[3], Path(Backup.newest().path)}
    assert set(tmp_path.iterdir()) == left


def test_keep_deletes_nothing_unless_the_new_backup_is_good(backup, clock, tmp_path, monkeypatch, capsys):
    assert backup(tmp_path) == 0
    [good] = tmp_path.iterdir()
    clock.skip(60, down=list(Role))
    assert backup(tmp_path / "one.zip", "--keep", 1) == 1
    assert "is not a folder" in capsys.readouterr().err
    monkeypatch.setattr("os.fsync", lambda file: stat.S_ISDIR(os.fstat(file).st_mode) or os.ftruncate(file, 100))
    assert backup(tmp_path, "--keep", 1) == 1
    assert "is damaged" in capsys.readouterr().err
    assert good.exists()
    assert Backup.newest().path == str(good)
