"""HTTPS, the deployment checks, and changing the secret key."""

import importlib.util
import stat
import sys

import pytest
from django.core import checks
from django.test import Client

from accounts.models import User
from games.admin.site import site
from perudo_api.cli.main import main
from perudo_api.common.data_folder import DataFolder
from tests.support.match import rigged

PUBLIC = "https://perudo.example.org"
_RELOADED = ("SECURE_", "SECRET_KEY", "SILENCED_", "MIDDLEWARE", "SESSION_COOKIE_", "CSRF_", "BASE_URL")


@pytest.fixture
def restart(settings, monkeypatch, tmp_path):
    """Load the settings again, as a new process would."""
    monkeypatch.setenv("PERUDO_DATA_DIR", str(tmp_path))
    monkeypatch.delenv("PERUDO_SECRET_KEY")
    DataFolder.chosen().prepare()

    def load(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"PERUDO_{name}", value)
        for part in ("site", "mail"):
            monkeypatch.delitem(sys.modules, f"perudo_api.settings.{part}")
            monkeypatch.delattr(f"perudo_api.settings.{part}", raising=False)
        module = importlib.util.module_from_spec(spec := importlib.util.find_spec("perudo_api.settings"))
        spec.loader.exec_module(module)
        for name in (name for name in vars(module) if name.startswith(_RELOADED)):
            setattr(settings, name, getattr(module, name))

    return load


def deploy_warnings():
    found = checks.run_checks(tags=["security"], include_deployment_checks=True)
    return [message.id for message in found if not message.is_silenced()]


@pytest.mark.parametrize("scope", ["host", "domain"])
def test_a_public_site_passes_the_deployment_checks(restart, scope):
    restart()
    assert "security.W008" in deploy_warnings()
    restart(BASE_URL=PUBLIC, STRICT_HTTPS=scope)
    assert deploy_warnings() == []
    policy = Client().get("/healthz", headers={"X-Forwarded-Proto": "https"})["Strict-Transport-Security"]
    assert policy == "max-age=31536000" + "; includeSubDomains; preload" * (scope == "domain")


def test_only_a_request_forwarded_as_http_is_redirected(restart, db):
    restart(BASE_URL=PUBLIC)
    plain = {"X-Forwarded-Proto": "HTTP"}
    assert Client().get("/api/v1/games?limit=1", headers=plain)["Location"] == f"{PUBLIC}/api/v1/games?limit=1"
    assert Client().get("/readyz", headers=plain).status_code == 200
    direct = Client().get("/admin/login/")
    assert (direct.status_code, direct.wsgi_request.is_secure()) == (200, False)


def test_no_view_of_the_dashboard_takes_a_forged_request(db):
    """This is why the warning about a CSRF middleware does not apply."""

    def views(patterns):
        for pattern in patterns:
            yield from views(pattern.url_patterns) if hasattr(pattern, "url_patterns") else [pattern.callback]

    admin = User.objects.create_superuser("root")
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(admin)
    request = browser.post("/admin/").wsgi_request
    for view in views(site.urls[0]):
        request.csrf_processing_done = False
        assert view(request).status_code in (302, 403), view


@pytest.mark.parametrize("way", ["folder", "variable", "leak"])
def test_a_new_key_breaks_nothing_unless_the_old_is_forgotten(restart, dee, eve, settings, tmp_path, way):
    restart(**{"SECRET_KEY": "the first"} if way == "variable" else {})
    first, match, staff = settings.SECRET_KEY, rigged(dee, eve), Client()
    staff.force_login(User.objects.create_superuser("root"))
    mail, ticket = dee.inbox.one(), dee.post("/tickets")["ticket"]

    assert main(["rekey", *["--forget-old"] * (way == "leak")]) == (way == "variable")
    restart(**{"SECRET_KEY": "the second", "SECRET_KEY_FALLBACK": first} if way == "variable" else {})

    assert first != settings.SECRET_KEY
    assert {stat.S_IMODE(key.stat().st_mode) for key in tmp_path.glob("secret_key*")} == {0o600}
    dee.inbox.reply(mail, "2x3")
    assert match.play("dudo", eve)["last_round"]["bid"]["quantity"] == 2
    statuses = Client().get("/api/v1/me/stream", {"ticket": ticket}).status_code, staff.get("/admin/").status_code
    assert statuses == ((401, 302) if way == "leak" else (200, 200))
