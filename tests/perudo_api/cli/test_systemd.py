"""The files of deploy/systemd, and the page that installs them."""

import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
from string import Template

import pytest

from perudo_api.cli.embedded.systemd import ServiceManager
from perudo_api.cli.main import _parser
from tests.support.paths import ROOT

UNITS = ROOT / "deploy" / "systemd"
PAGE = (ROOT / "docs" / "own-server.md").read_text()
INSTALLED = "/opt/perudo/.venv/bin/perudo"


@pytest.fixture
def analyze(tmp_path):
    """Run systemd-analyze on the units, with a program that exists in place of the installed one."""
    if not shutil.which("systemd-analyze"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("It needs Debian's systemd package.")
    for unit in UNITS.glob("perudo*.*"):
        (tmp_path / unit.name).write_text(unit.read_text().replace(INSTALLED, sys.executable))

    def run(*arguments, units):
        command = ["systemd-analyze", *arguments, *tmp_path.glob(units)]
        return subprocess.run(command, capture_output=True, text=True, timeout=60)

    return run


def test_systemd_finds_no_fault_in_the_units(analyze, tmp_path):
    assert len(list(tmp_path.iterdir())) == 3
    done = analyze("verify", units="*")
    assert done.returncode == 0, done.stderr
    assert "perudo" not in done.stdout + done.stderr  # An unknown key or value is only a warning.


def test_the_services_are_confined_alike(analyze):
    done = analyze("security", "--offline=true", "--threshold=20", units="*.service")
    assert done.returncode == 0, done.stdout + done.stderr
    [confinement] = {re.search(r"(?s)\nUser=.*EPERM", unit.read_text())[0] for unit in UNITS.glob("*.service")}
    assert all(folder in (UNITS / "perudo").read_text() for folder in re.findall(r"PERUDO_\S+", confinement))


def test_the_units_run_real_commands_and_keep_as_many_backups_as_the_page_says():
    def command(unit):
        text = (UNITS / unit).read_text()
        line = Template(re.search(f"ExecStart={INSTALLED} (.*)", text)[1])
        arguments = shlex.split(line.substitute(dict(re.findall(r"Environment=(\w+)=(\S+)", text))))
        return _parser(arguments).parse_args(arguments)

    assert f"127.0.0.1:{command('perudo.service').port}" in PAGE
    backup = command("perudo-backup.service")
    assert f"the newest {backup.keep}" in PAGE
    assert f"-m 700 {backup.file.rstrip('/')}" in PAGE


def test_the_page_fills_in_the_whole_caddyfile():
    command = re.search(r"(?s)(sed .*?Caddyfile) \|", PAGE)[1].replace("/opt/perudo", shlex.quote(str(ROOT)))
    filled = subprocess.run(command, shell=True, capture_output=True, text=True, check=True).stdout
    assert "\nperudo.example.org {" in filled
    assert "reverse_proxy 127.0.0.1:8000 {" in filled
    assert "{$" not in filled


@pytest.mark.parametrize("abstract", [False, True])
def test_systemd_is_told_when_the_server_is_up(monkeypatch, tmp_path, abstract):
    monkeypatch.chdir(tmp_path)
    name = str(tmp_path)[-80:] if abstract else "notify"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind("\0" * abstract + name)
        monkeypatch.setenv("NOTIFY_SOCKET", "@" * abstract + name)
        manager = ServiceManager()
        assert subprocess.run(["printenv", "NOTIFY_SOCKET"]).returncode == 1
        manager.report_ready()
        assert systemd.recv(100, socket.MSG_DONTWAIT) == b"READY=1"
