import json
import random
import stat
from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction
from django.utils import timezone

from accounts.models import MailedLink, SiteInvitation, SiteText, Token, User
from games.clocks.heartbeat import record_heartbeat
from games.engine.replay import replay
from games.models import AuditEntry, Backup, Game, Role
from games.site.invitations import make_link
from perudo_api.cli.main import main
from perudo_api.cli.operations import restore as restoring
from perudo_api.cli.operations.backup import back_up, reading
from perudo_api.common.data_folder import LocalError
from tests.support.client import PASSWORD, new_player
from tests.support.match import Match


@pytest.fixture
def file(tmp_path):
    return tmp_path / "backup.zip"


@pytest.fixture
def restore(file, monkeypatch):
    monkeypatch.setattr(restoring, "INTERVAL_SECONDS", 0)

    def run(replace=True):
        with reading(file) as opened:
            return restoring.restore(*opened, replace=replace)

    return run


def rewrite(file, **changes):
    with ZipFile(file) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts["manifest.json"] = json.dumps(json.loads(parts["manifest.json"]) | changes)
    with ZipFile(file, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)


def test_a_backup_of_an_older_schema_is_migrated_and_played_on(ann, bo, clock, file, restore):
    match = Match(ann, bo, name="Tab\\t, кости and \\N", rules={"dice": 2})
    match.play("1x2 dudo")
    MailedLink.objects.create(user=ann.user, purpose="reset", digest="x", expires_at=clock.now)
    AuditEntry.objects.create(action="hide")
    with transaction.atomic():
        connection.check_constraints()
        call_command("migrate", "games", "0002", verbosity=0)
        back_up(file)
        transaction.set_rollback(True)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    match.play("resign")
    lost_token = Token.objects.get(user=new_player("late").user)
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE another_programs AS SELECT 1")

    made_at = clock.now
    clock.skip(60, down=list(Role))
    Backup.objects.create(made_at=clock.now, machine="here", path="a later one", size=1)
    assert restore() == 1

    assert list(Backup.objects.values_list("made_at", "path", "restored")) == [(made_at, str(file), True)]
    assert "another_programs" in connection.introspection.table_names()
    assert not MailedLink.objects.exists()
    assert Token.objects.get(user=new_player("late").user).pk > lost_token.pk
    with pytest.raises(DatabaseError, match="cannot be changed"), transaction.atomic():
        AuditEntry.objects.update(action="none")
    game = match.finish(random.Random(1))
    assert game["name"] == "Tab\\t, кости and \\N"
    result = replay(ann.get(f"{match.path}/record"))
    assert (result.fault, result.winner) == (None, game["winner"])


def test_a_restore_that_is_refused_or_cut_off_changes_nothing(ann, bo, file, restore, monkeypatch):
    match = Match(ann, bo)
    back_up(file)
    later = match.play("1x2") and match.view()
    with pytest.raises(LocalError, match=r"has 2 accounts.*--replace"):
        restore(replace=False)

    def cut_off(**_):
        assert Game.objects.get().turn == 0
        raise KeyboardInterrupt

    monkeypatch.setattr(restoring, "restart_games", cut_off)
    with pytest.raises(KeyboardInterrupt):
        restore()
    assert match.view() == later


def test_a_stolen_account_can_still_be_taken_back(dee, anyone, file, restore, monkeypatch):
    """The backup has the thief's address and token, whatever the owner has done since."""
    monkeypatch.setattr(restoring, "_drop_tables", connection.check_constraints)  # Only the rows matter here.
    monkeypatch.setattr(restoring, "_make_tables", lambda manifest: None)
    dee.user.set_password(PASSWORD)
    dee.user.save()
    dee.ok("PATCH", "/me", {"email": "thief@example.org"})
    recovery = {"token": dee.inbox.one().link("reset"), "password": "a cup with no dice under it"}
    back_up(file)
    assert anyone.send("POST", "/password/reset", recovery).status == 204
    restore()
    assert dee.get("/me")["email"] == "thief@example.org"
    assert anyone.send("POST", "/password/reset", recovery).status == 204
    assert dee.send("GET", "/me").status == 401


def test_the_sites_pages_and_invitations_are_restored(anyone, file, restore):
    SiteText.objects.create(name="terms", texts={"ru": "Правила\nклуба"})
    code = make_link(staff=None, max_uses=1).code
    back_up(file)
    SiteText.objects.all().delete()
    SiteInvitation.objects.all().delete()
    restore()
    assert anyone.get("/site/pages/terms")["texts"] == {"ru": "Правила\nклуба"}
    assert anyone.send("GET", f"/site/invitations/{code}").status == 200


def flip_a_byte(file):
    with ZipFile(file) as archive:
        at = archive.getinfo(User._meta.db_table).header_offset + 80
    content = bytearray(file.read_bytes())
    content[at] ^= 0xFF
    file.write_bytes(content)


def test_a_file_that_cannot_be_restored_is_refused_with_the_cause(ann, file, restore):
    back_up(file)
    whole = file.read_bytes()
    for harm, cause in [
        (file.unlink, "No such file"),
        (lambda: file.write_bytes(b""), "not a file that `perudo backup` made"),
        (lambda: ZipFile(file, "w").close(), "has no manifest"),
        (lambda: file.write_bytes(whole[:-200]), r"damaged \(its end is missing"),
        (lambda: flip_a_byte(file), "damaged"),
        (lambda: rewrite(file, columns={"games_gone": []}), "damaged .*games_gone"),
        (lambda: rewrite(file, made_at=None), "damaged"),
        (lambda: rewrite(file, format="perudo-backup/2"), "newer Perudo"),
        (lambda: rewrite(file, version="9.0", migrations=[["games", "0099_x"]]), r"newer Perudo \(9.0"),
    ]:
        file.write_bytes(whole)
        harm()
        with pytest.raises(LocalError, match=cause):
            restore()


def test_a_backup_that_fails_leaves_the_last_one_and_no_draft(ann, file, monkeypatch):
    file.write_text("the last one")

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(LocalError, match="No space left"):
        back_up(file)
    assert [path.read_text() for path in file.parent.iterdir()] == ["the last one"]


def test_backup_overwrites_nothing_unasked_and_makes_no_site(file, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("PERUDO_DATA_DIR", str(tmp_path / "mistyped"))
    assert main(["backup", str(file)]) == 1
    assert "has no database" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
    assert main(["backup", f"{tmp_path}/backups/"]) == 1
    assert "no folder" in capsys.readouterr().err
    file.touch()
    assert main(["backup", str(file)]) == 1
    assert "--replace" in capsys.readouterr().err


def test_a_restore_waits_for_a_sign_of_a_mailbox_poller_that_runs_alone(clock, monkeypatch):
    monkeypatch.setattr(restoring, "is_embedded", lambda: False)
    record_heartbeat(Role.MAILBOX)
    slept = []

    def poller_passes_after_30_s(seconds):
        slept.append(seconds)
        if sum(slept) == 30:
            record_heartbeat(Role.MAILBOX, timezone.now() + timedelta(seconds=30))

    monkeypatch.setattr(restoring.time, "sleep", poller_passes_after_30_s)
    with pytest.raises(LocalError, match="A server is running"):
        restoring._require_no_server()
    restoring._require_no_server()
    assert sum(slept) == 30 + 2 + 40
