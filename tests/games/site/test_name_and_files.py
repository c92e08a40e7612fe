"""The site's name wherever it shows, `GET /site`, and the files for other programs."""

import json
import runpy
from email.utils import parseaddr
from html import escape

import pytest
from django.core.exceptions import ImproperlyConfigured

from games.models import Heartbeat
from perudo_api.settings import site as site_settings
from tests.support.match import rigged

NAME = 'Клуб "6", <b>{0}</b> & Co\\'
FINGERPRINT = ":".join(["AB"] * 32)


@pytest.fixture
def configure(monkeypatch, settings):
    def load(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"PERUDO_{name}", value)
        for name, value in runpy.run_path(site_settings.__file__).items():
            if name.isupper():
                setattr(settings, name, value)

    return load


def test_with_no_setting(anyone, client):
    site = anyone.get("/site")
    assert site.pop("version")[0].isdigit()
    assert site == {
        "name": "Perudo",
        "registration": "open",
        "languages": ["en", "ru"],
        "features": ["guests", "mail", "web_push"],
        "pages": [],
        "banner": None,
        "mail_delayed": False,
    }
    for name in ("security.txt", "apple-app-site-association", "assetlinks.json"):
        assert client.get(f"/.well-known/{name}").status_code == 404


def test_play_by_mail_needs_both_sending_and_receiving(clock, anyone, settings):
    def is_on():
        return "play_by_mail" in anyone.get("/site")["features"]

    assert is_on()
    Heartbeat.objects.all().delete()
    assert not is_on()
    settings.MAIL_ACCOUNT = "a mailbox"
    assert is_on()
    settings.MAIL_ACCOUNT, settings.MAIL_WEBHOOK_SECRET = None, "name:password"
    assert is_on()
    settings.EMAIL_BACKEND = "perudo_api.outbox.folder_backend.FolderBackend"
    assert not is_on()


@pytest.mark.parametrize("name", [NAME, "os.getpid"])
def test_the_name_is_text_in_every_page(configure, client, anyone, boss, name):
    configure(SITE_NAME=f" {name}\n", BASE_URL="http://dice.example")
    assert anyone.get("/site")["name"] == json.loads(client.get("/app.webmanifest").text)["name"] == name
    pages = [client.get(path) for path in ("/", "/verify/x", "/admin/login/")] + [boss.browser.get("/admin/")]
    assert [(escape(name) in page.text, "<b>{0}" in page.text) for page in pages] == [(True, False)] * 4
    assert f'"og:title" content="{escape(name)}"' in pages[0].text
    assert (
        client.get(pages[0].text.split('"og:image" content="http://dice.example')[1].split('"')[0]).status_code == 200
    )


def test_the_name_is_the_second_factors_issuer(configure, boss):
    configure(SITE_NAME="Dice Club")
    boss.browser.get("/admin/second-factor/")
    assert "issuer=Dice%20Club" in boss.user.totpdevice_set.get().config_url


def test_mail_has_the_name_and_a_reply_still_plays(configure, dee, ann):
    configure(SITE_NAME=NAME)
    match = rigged(ann, dee, name="Friday")
    match.play("1x2")
    mail = dee.inbox.one()
    assert (mail.headers["Subject"], parseaddr(mail.headers["Reply-To"])[0]) == (f"{NAME}: Friday", NAME)
    assert dee.inbox.ask(mail, "games").headers["Subject"] == f"{NAME}: your games"
    dee.inbox.reply(mail, "2x2", Subject=f"Re: {NAME}: Friday", X_Auto_Response_Suppress="All")
    assert match.mover is ann


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        *(("SITE_NAME", "a\x1b[2J"), ("SITE_NAME", "a\u202eb"), ("REGISTRATION", "closed")),
        *(("SECURITY_CONTACT", "http://example.org"), ("APPLE_APPS", "org.example"), ("ANDROID_APPS", "org.example")),
    ],
)
def test_a_bad_setting_is_named(configure, variable, value):
    with pytest.raises(ImproperlyConfigured, match=f"PERUDO_{variable} must"):
        configure(**{variable: value})


def test_the_files_for_other_programs(configure, client, clock):
    assert "Disallow: /join\n" in client.get("/robots.txt").text
    assert "Disallow: /\n" not in client.get("/robots.txt").text
    configure(
        REGISTRATION="Invite",
        SECURITY_CONTACT="ann@example.org, https://example.org/Report",
        APPLE_APPS="ABCDE12345.org.example.Dice",
        ANDROID_APPS=f"org.example.dice={FINGERPRINT} org.example.dice={'cd' * 32}",
    )
    assert client.get("/robots.txt").text == "User-agent: *\nDisallow: /\n"
    assert client.get("/.well-known/security.txt").text.splitlines() == [
        "Contact: mailto:ann@example.org",
        "Contact: https://example.org/Report",
        "Expires: 2027-07-03T00:00:00Z",
        "Preferred-Languages: en, ru",
    ]
    [apple] = client.get("/.well-known/apple-app-site-association").json()["applinks"]["details"]
    assert (apple["appIDs"], {"/": "/games/*"} in apple["components"]) == (["ABCDE12345.org.example.Dice"], True)
    [android] = client.get("/.well-known/assetlinks.json").json()
    assert android["target"]["sha256_cert_fingerprints"] == [FINGERPRINT, FINGERPRINT.replace("AB", "CD")]


@pytest.mark.parametrize("language", ["en", "ru"])
def test_a_mail_about_an_account_names_the_site(configure, dee, anyone, language):
    configure(SITE_NAME=NAME)
    dee.ok("PATCH", "/me", {"language": language})
    anyone.ok("POST", "/password/forgotten", {"email": dee.inbox.address})
    text = dee.inbox.one().text
    assert (NAME in text, "Perudo" in text, "Перудо" in text) == (True, False, False)
