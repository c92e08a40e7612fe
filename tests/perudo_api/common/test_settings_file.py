import os
import re
import stat
import subprocess
import sys

import pytest
from django.core.exceptions import ImproperlyConfigured

from perudo_api.cli.main import main
from perudo_api.common import settings_file
from perudo_api.common.settings_file import values
from tests.support.paths import ROOT
from tests.support.system import operators_environment


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("PERUDO_SITE_NAME=Ann's club", "Ann's club"),
        ('  export  perudo_site_name = "Ann\'s club"  # Hers.', "Ann's club"),
        ("PERUDO_SITE_NAME\xa0=\t' a # b '\xa0", " a # b "),
        ("PERUDO_SITE_NAME=Club #1 # The first.", "Club #1"),
        ("PERUDO_SITE_NAME=a#b=$c\\n", "a#b=$c\\n"),
        ('PERUDO_SITE_NAME="say \\"dudo\\""', 'say "dudo"'),
        ('PERUDO_SITE_NAME="Club, The" <club@example.org>', '"Club, The" <club@example.org>'),
        ('PERUDO_SITE_NAME="Dice" #1', '"Dice" #1'),
        ("PERUDO_SITE_NAME= # None yet.", ""),
        ("PERUDO_SITE_NAME=First\n\n#PERUDO_SITE_NAME=Old\nPERUDO_SITE_NAME=Last", "Last"),
    ],
)
def test_a_line_is_read_as_people_write_it(data_folder, line, value):
    data_folder.settings_file.write_text(line)
    assert values(data_folder) == {"PERUDO_SITE_NAME": value}


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")])
def test_the_file_is_read_as_editors_save_it(data_folder, encoding, end):
    data_folder.settings_file.write_bytes(f"PERUDO_SITE_NAME=Кости{end}PERUDO_WORKERS=3{end}".encode(encoding))
    assert values(data_folder) == {"PERUDO_SITE_NAME": "Кости", "PERUDO_WORKERS": "3"}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (b"PERUDO_EMIAL_URL=hunter2", "Did you mean PERUDO_EMAIL_URL?"),
        (b"BASE_URL=hunter2", "Did you mean PERUDO_BASE_URL?"),
        (b"PERUDO_COLOUR=hunter2", "There is no setting PERUDO_COLOUR."),
        (b"hunter2==", "begins with PERUDO_"),
        (b"PERUDO_DATA_DIR=/srv", "cannot be set here"),
        (b"PERUDO_SECRET_KEY: hunter2", "NAME=value"),
        (b"PERUDO_SECRET_KEY=hunter2\0", "NAME=value"),
        (b"PERUDO_SECRET_KEY='hunter2\nPERUDO_SITE_NAME='Dice'", "does not close it"),
        (b"PERUDO_SITE_NAME=Caf\xe9", "UTF-8"),
    ],
)
def test_a_bad_line_is_named_and_not_repeated(data_folder, capsys, line, words):
    data_folder.settings_file.write_bytes(b"# Ours.\r\n\r\n" + line)
    assert main(["rekey"]) == 1
    error = capsys.readouterr().err
    assert error.startswith(f"perudo: {data_folder.settings_file}, line 3: ")
    assert words in error
    assert "hunter2" not in error.lower()


@pytest.mark.parametrize(
    "command", ["up", "web", "worker", "beat", "smtp", "imap", "backup", "demo", "doctor", "manage check"]
)
def test_every_command_of_the_server_reads_it(data_folder, capsys, command):
    data_folder.settings_file.write_text("PERUDO_WORKER=3")
    assert main(command.split()) == 1
    assert "line 1: There is no setting PERUDO_WORKER." in "".join(capsys.readouterr())


@pytest.mark.parametrize(
    ("code", "located"),
    [
        ("import perudo_api.asgi", True),
        ("import perudo_api.wsgi", True),
        ("import runpy; runpy.run_path('manage.py', run_name='__main__')", True),
        ("from perudo_api.celery import app; app.conf.broker_url", False),
    ],
)
def test_a_bad_value_stops_every_entry_point(data_folder, code, located):
    data_folder.settings_file.write_text("\nPERUDO_KEEP_DAYS=forever")
    environment = operators_environment(PERUDO_DATA_DIR=str(data_folder.path))
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, env=environment, capture_output=True, text=True)
    assert f"{data_folder.settings_file}, line 2: " * located + "PERUDO_KEEP_DAYS must be a whole" in done.stderr


def test_the_environment_wins_and_then_an_env_file(data_folder, tmp_path, monkeypatch):
    names = ["PERUDO_SITE_NAME", "PERUDO_MAIL_FROM", "PERUDO_FCM_URL", "PERUDO_PROBE_URL"]
    data_folder.settings_file.write_text("".join(f"{name}=folder\n" for name in names))
    (tmp_path / "pipe.env").write_text(f"{names[2]}=pipe\n{names[0]}=pipe\n", encoding="utf-8-sig")
    os.environ.update({names[0]: "environment", names[1]: ""})
    monkeypatch.setattr("django.core.management.execute_from_command_line", lambda argv: None)
    assert main(["manage", "--env-file", str(tmp_path / "pipe.env"), "version"]) == 0
    assert [os.environ[name] for name in names] == ["environment", "", "pipe", "folder"]
    with pytest.raises(ImproperlyConfigured, match=r"^PERUDO_SITE_NAME"), settings_file.locating_errors():
        raise ImproperlyConfigured("PERUDO_SITE_NAME is wrong, and the file is not to blame.")


@pytest.mark.parametrize("value", ["Ann's club", " \"a\" 'b' #c $d \\e `f` ", "Кости", "imaps://a%40b:c@d/?e=f&g"])
def test_what_is_written_is_read_back_and_other_lines_stay(data_folder, value):
    kept = "# Mine.\nexport PERUDO_WORKERS = 3  # Why.\n"
    data_folder.settings_file.write_text(f"PERUDO_SITE_NAME=A\nPERUDO_FCM_URL=x\nPERUDO_SITE_NAME=B\n{kept}")
    changes = {"PERUDO_SITE_NAME": value, "PERUDO_WORKERS": "3", "PERUDO_KEEP_DAYS": "30", "PERUDO_LOG_LEVEL": "info"}
    settings_file.update(data_folder, changes | {"PERUDO_FCM_URL": ""})
    assert values(data_folder) == changes
    assert data_folder.settings_file.read_text().endswith(f"{kept}PERUDO_KEEP_DAYS=30\nPERUDO_LOG_LEVEL=info\n")
    assert stat.S_IMODE(data_folder.settings_file.stat().st_mode) == 0o600


def test_a_start_closes_the_file_to_other_users(data_folder):
    data_folder.settings_file.touch()
    data_folder.settings_file.chmod(0o646)
    data_folder.prepare()
    assert stat.S_IMODE(data_folder.settings_file.stat().st_mode) == 0o640


def test_the_file_takes_every_setting_that_the_code_reads_and_the_docs_list():
    documented = re.findall(r"(?m)^\| `(PERUDO_\w+)`", (ROOT / "docs/settings.md").read_text())
    assert sorted(documented) == sorted([*settings_file.NAMES, "PERUDO_DATA_DIR"])
    sources = [path for package in ("perudo_api", "games", "accounts") for path in (ROOT / package).rglob("*.py")]
    read = {name for path in sources for name in re.findall(r'"(PERUDO_\w+)"', path.read_text())}
    internal = {"PERUDO_LISTENING_URL", "PERUDO_STARTED_FOR"}
    of_one_command = {"PERUDO_TOKEN", "PERUDO_SETUP_ADMIN_PASSWORD", "PERUDO_SETUP_MAIL_PASSWORD"}
    assert read - internal - of_one_command <= set(documented)
