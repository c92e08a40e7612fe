"""Each check, against a part that is broken for real."""

import os
import socket

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.db import connection
from redis import Redis

from games.models import Backup, Role
from perudo_api.cli.embedded.broker import Broker
from perudo_api.cli.operations.doctor import checks, upkeep
from perudo_api.common.data_folder import DataFolder
from perudo_api.common.environment import mail_backend
from tests.support.mail import MailServer
from tests.support.match import HOUR, Match
from tests.support.system import free_port, perudo


def report(findings):
    return "\n".join(f"{finding.level} {finding.what} {finding.fix}" for finding in findings)


def test_a_wrong_setting_is_named():
    done = perudo("doctor", PERUDO_LOG_FORMAT="xml")
    assert done.returncode == 1
    assert "FAIL  settings  PERUDO_LOG_FORMAT must be one of text, json" in done.stdout


def test_services_that_are_not_there_are_named_without_their_passwords(tmp_path):
    nowhere = f"ann:hunter2@127.0.0.1:{free_port()}"
    urls = {"DATABASE": f"postgres://{nowhere}/p", "BROKER": f"redis://{nowhere}/0", "EMAIL": f"smtp://{nowhere}"}
    done = perudo("doctor", "--data-dir", tmp_path / "none", **{f"PERUDO_{k}_URL": url for k, url in urls.items()})
    assert (done.returncode, done.stderr) == (1, "")
    failed = {line.split()[1] for line in done.stdout.splitlines() if line.startswith("FAIL")}
    assert failed == {"database", "broker", "mail"}
    assert all(f"PERUDO_{name}_URL" in done.stdout for name in urls)
    assert "hunter2" not in done.stdout
    assert not list(tmp_path.iterdir())


def test_a_broker_that_is_down_or_has_no_worker(tmp_path, settings, monkeypatch):
    folder = DataFolder(tmp_path)
    folder.prepare()
    settings.CELERY_BROKER_URL = f"redis+socket://{folder.broker_socket}"
    monkeypatch.setattr(checks, "QUEUE_WAIT_SECONDS", 0.1)
    assert "FAIL The broker of" in report(checks.check_broker()[:1])
    server = Broker(folder)
    server.start()
    try:
        server.wait_until_ready(60)
        assert checks.check_broker() == (("ok", "It answers.", ""), [])
        with Redis(unix_socket_path=str(folder.broker_socket)) as client:
            client.lpush("outbox", "a task")
        assert "FAIL No worker takes tasks from the queue `outbox`" in report(checks.check_broker()[1])
    finally:
        server.stop()


@pytest.mark.parametrize(
    ("name", "value", "fix"),
    [
        ("SECRET_KEY", "short", "PERUDO_SECRET_KEY to 50"),
        ("RATE_LIMITS", False, "Unset PERUDO_RATE_LIMITS"),
        ("BASE_URL", "https://perudo.example.org", "PERUDO_TRUSTED_PROXIES"),
        ("SMTP_CERTIFICATE", __file__, "PERUDO_SMTP_CERTIFICATE"),
        ("FCM_CREDENTIALS", __file__, "is not JSON"),
    ],
)
def test_settings_that_are_valid_but_unfit_for_production(settings, name, value, fix):
    settings.SECRET_KEY = "0123456789" * 5
    assert fix not in report(checks.check_settings())
    setattr(settings, name, value)
    assert fix in report(checks.check_settings())


@pytest.mark.parametrize("domain", ["localhost", "perudo.localhost", "Box.LOCAL", "perudo.invalid", "play.example.org"])
def test_a_push_contact_that_apple_refuses(settings, domain):
    settings.CONTACT_ADDRESS = f"perudo@{domain}"
    assert ("Apple refuses" in report(checks.check_settings())) == (domain != "play.example.org")


@pytest.mark.parametrize(
    ("harm", "finding"),
    [
        ("DELETE FROM django_migrations WHERE app = 'games'", "perudo manage migrate"),
        ("INSERT INTO django_migrations (app, name, applied) VALUES ('games', '0099_x', now())", "A newer Perudo"),
        ("SET LOCAL synchronous_commit = off", "synchronous_commit is off"),
        ("SET LOCAL transaction_read_only = on", "read-only"),
    ],
)
def test_a_database_that_is_reachable_but_unusable(db, harm, finding):
    assert "FAIL" not in report([checks.check_connection(), *checks.check_database()])
    with connection.cursor() as cursor:
        cursor.execute(harm)
    assert finding in report([checks.check_connection(), *checks.check_database()])


def test_streams_that_cannot_listen(db, settings, monkeypatch):
    assert "LISTEN" not in report(checks.check_database())
    monkeypatch.setattr(checks, "is_direct_connection", lambda connection: False)
    assert "a pooler is in the way" in report(checks.check_database())
    monkeypatch.setitem(settings.DATABASES["default"], "LISTEN_URL", f"postgres://127.0.0.1:{free_port()}/p")
    assert "LISTEN cannot connect" in report(checks.check_database())


def test_clocks_that_differ(clock):
    assert "NTP" in report(checks.check_database())


def test_workers_that_are_down_or_behind(dee, eve, clock):
    Match(dee, eve, clock={"turn_seconds": HOUR})
    assert report(checks.check_workers()).startswith("ok")
    clock.skip(HOUR)
    assert "The sweep is 1,800 s behind" in report(checks.check_workers())
    clock.skip(60, down=list(Role))
    assert all(f"FAIL No {part} has run for 60 s" in report(checks.check_workers()) for part in ("web server", "sweep"))
    found = report(checks.check_mail(with_database=True))
    assert "has waited 61 minutes" in found
    assert "No mail listener has run for 60 s" in found


@pytest.mark.filterwarnings("ignore:Session.login_data", "ignore:Requiring AUTH")
def test_the_mail_server_is_signed_in_to_and_sent_nothing(settings, monkeypatch):
    inbox = MailServer()
    server = Controller(
        inbox,
        hostname="127.0.0.1",
        port=inbox.port,
        server_hostname="mail",
        ready_timeout=30,
        auth_require_tls=False,
        authenticator=lambda *given: AuthResult(success=given[-1].password == b"right", handled=False),
    )

    def check(url):
        monkeypatch.setenv("PERUDO_EMAIL_URL", url.format(f"127.0.0.1:{inbox.port}"))
        for name, value in mail_backend().items():
            setattr(settings, name, value)
        return report(checks.check_mail(with_database=False))

    server.start()
    try:
        assert "takes the password" in check("smtp://ann:right@{}")
        refused = check("smtp://ann:wrong@{}")
        assert "does not sign us in: 535 5.7.8" in refused
        assert "Correct the name and password" in refused
        assert "scheme" in check("smtp+tls://ann:right@{}")
    finally:
        server.stop()
    assert not inbox.envelopes
    assert "FAIL The provider is not set up" in check("anymail://postmark")
    assert "PERUDO_MAIL_DOMAIN" in check("anymail://postmark?server_token=x")


def test_a_settings_file_that_is_open_to_others_or_overridden(data_folder, settings):
    settings.DATA_DIR = data_folder.path
    assert not report(upkeep.check_settings_file())
    data_folder.settings_file.write_text("PERUDO_WORKERS=3")
    data_folder.settings_file.chmod(0o600)
    assert report(upkeep.check_settings_file()) == f"ok {data_folder.settings_file} is read. "
    data_folder.settings_file.chmod(0o644)
    os.environ["PERUDO_WORKERS"] = "4"
    found = report(upkeep.check_settings_file())
    assert "chmod 600" in found
    assert "overrides PERUDO_WORKERS" in found


def test_a_backup_that_is_missing_old_or_gone(clock, tmp_path):
    assert report([upkeep.check_backup()]).startswith("warn None is recorded.")
    Backup.objects.create(made_at=clock.now, machine="another-machine", path=tmp_path / "there.zip", size=1)
    assert report([upkeep.check_backup()]).startswith("ok The last was made 0.0 hours ago")
    Backup.objects.update(machine=socket.gethostname())
    assert "there.zip is gone" in report([upkeep.check_backup()])
    clock.skip(37 * HOUR, down=list(Role))
    assert report([upkeep.check_backup()]).startswith("warn The last was made 37.0 hours ago. ")
