"""`perudo setup`, with no mail server. tests/system/mailbox/test_set_up_site.py has a real one, and a terminal."""

import os
from urllib.parse import quote

import pytest

from accounts.models import User
from perudo_api.cli.setup import mail, site
from perudo_api.cli.setup.interview import BadAnswer
from perudo_api.common import environment, settings_file
from perudo_api.common.mailbox.round_trip import RoundTrip
from perudo_api.common.mailbox.servers import MailboxError, Server
from perudo_api.common.settings_file import values
from tests.support.client import PASSWORD

AWKWARD = " p@ss:/?#%20 'w\"$ "


@pytest.fixture
def trips(monkeypatch):
    """The round trips that were asked for. Only those with the password AWKWARD succeed."""
    asked = []

    def prove(imap, smtp, address):
        asked.append((imap, smtp, address))
        if imap.password != AWKWARD:
            raise MailboxError("password", "The password is refused.", "Correct it.")
        return RoundTrip(plus_addresses=False, in_junk=True, seconds=1)

    monkeypatch.setattr(mail, "prove_round_trip", prove)
    return asked


def test_each_bad_answer_is_explained_and_asked_again(setup, data_folder, ann, trips):
    answers = {
        "x" * 41: "at most 40",
        "caf\udce9": "not UTF-8",
        " Ann's  club ": None,
        "perudo.example.org/club": "nothing after it",
        "Perudo.Example.org/": None,
        "closed": "one of open, no_guests, invite",
        "3": None,
        "club": "like club@example.org",
        "club@hotmail.com": "only by OAuth",
        "Club <Club@Gmail.com>": "needs an app password",
        "club:x@imap.gmail.com": "Give the server's host",
    }
    again = ["", "", "", "", "wrong", "", "", "", "", AWKWARD]
    administrator = ["a", "ANN", "Boss", "boss@", "Boss <boss@example.org>", "password", PASSWORD]
    status, output = setup(lines=[*answers, *again, *administrator])

    assert status == 0
    said = [*filter(None, answers.values()), "Give the mailbox's password", "is refused", "junk folder", "2 to 30"]
    assert not [words for words in [*said, "has that name", "not a mail address", "too common"] if words not in output]
    assert "p@ss" not in output
    assert trips[-1] == (
        Server("imap.gmail.com", 993, "tls", "club@gmail.com", AWKWARD),
        Server("smtp.gmail.com", 587, "starttls", "club@gmail.com", AWKWARD),
        "club@gmail.com",
    )
    settings_file.load(data_folder)
    assert (environment.mail_account().imap, environment.mail_account().plus) == (trips[-1][0], False)
    assert {name: value for name, value in values(data_folder).items() if "gmail" not in value} == {
        "PERUDO_SITE_NAME": "Ann's club",
        "PERUDO_BASE_URL": "https://perudo.example.org",
        "PERUDO_REGISTRATION": "invite",
        "PERUDO_TRUSTED_PROXIES": "127.0.0.1,::1",
        "PERUDO_MAIL_PLUS": "off",
    }
    boss = User.objects.get(is_superuser=True, is_staff=True, email="boss@example.org", email_verified=True)
    assert (boss.username, boss.check_password(PASSWORD)) == ("Boss", True)
    assert "https://perudo.example.org/admin/" in output


def test_options_answer_everything_and_a_second_run_changes_nothing(setup, data_folder, db, trips):
    mailbox = ["--mailbox=club@example.org", "--imap=mail.example.org:143", "--smtp=mail.example.org : 465"]
    options = ["--name=Dice, Inc.", *mailbox, "--mail-user=u17", "--admin=boss"]
    assert setup(*options, "--passwords-stdin", lines=[AWKWARD, PASSWORD])[0] == 0
    assert [(server.user, server.security) for server in trips[0][:2]] == [("u17", "starttls"), ("u17", "tls")]
    assert values(data_folder)["PERUDO_MAIL_FROM"] == '"Dice, Inc." <club@example.org>'
    before = data_folder.settings_file.read_text()
    os.environ.update(PERUDO_SETUP_MAIL_PASSWORD=AWKWARD, PERUDO_SETUP_ADMIN_PASSWORD="another password")
    status, output = setup(*options, "--no-input")
    assert (status, data_folder.settings_file.read_text()) == (0, before)
    assert "keeps their password" in output
    assert User.objects.get().check_password(PASSWORD)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--url=ftp://example.org", "--url: That is not the address of a site."),
        ("--imap=mail.example.org", "--imap needs --mailbox"),
        ("--admin=boss", "Set PERUDO_SETUP_ADMIN_PASSWORD"),
        ("--mailbox=club@example.org --passwords-stdin", "give --imap and --smtp"),
        ("--mailbox=club@gmail.com --passwords-stdin", "is refused. Correct it. No setting was changed."),
    ],
)
def test_without_questions_a_bad_answer_changes_nothing(setup, data_folder, trips, options, words):
    status, output = setup("--no-input", "--name=Dice", *options.split(), lines=["wrong"])
    assert (status, data_folder.settings_file.exists()) == (1, False)
    assert words in output


def test_settings_that_the_server_would_refuse_together_are_not_saved(setup, data_folder):
    data_folder.settings_file.write_text("PERUDO_KEEP_DAYS=1\n")
    status, output = setup("--no-input")
    assert (status, data_folder.settings_file.read_text()) == (1, "PERUDO_KEEP_DAYS=1\n")
    assert "PERUDO_KEEP_DAYS must be" in output


def test_a_mailbox_in_the_environment_is_tried_and_saved(setup, data_folder, settings, trips):
    credentials = f"club%40example.org:{quote(AWKWARD, safe='')}"
    urls = {mail.IMAP: "imaps://mail.example.org/Games", mail.SMTP: f"smtps://{credentials}@mail.example.org"}
    os.environ.update(urls, PERUDO_WORKERS="3")
    settings.MAIL_ACCOUNT = environment.mail_account()
    status, output = setup("--no-input")
    assert (status, trips[0][0].folder) == (0, "Games")
    assert values(data_folder).items() >= urls.items()
    assert "overrides the file for PERUDO_SECRET_KEY, PERUDO_WORKERS." in output


def test_a_new_password_needs_no_other_answer_and_a_running_server_a_restart(setup, data_folder, settings, trips):
    urls = {mail.IMAP: "imap+tls://u17:{}@in.example.org/Games", mail.SMTP: "smtps://u17:{}@out.example.org:2465"}
    sender = {mail.SENDER: "Ann <club@example.org>"}
    settings_file.update(data_folder, {name: url.format("old") for name, url in urls.items()} | sender)
    settings_file.load(data_folder)
    settings.MAIL_ACCOUNT = environment.mail_account()
    with data_folder.lock():
        status, output = setup("--mailbox=Club@example.org", "--passwords-stdin", lines=[AWKWARD])
    assert (status, "Restart the server" in output) == (0, True)
    renewed = {name: url.format(quote(AWKWARD, safe="")) for name, url in urls.items()}
    assert values(data_folder).items() >= (renewed | sender).items()


def test_the_probe_and_the_sender_follow_a_new_address_and_name(setup, data_folder, settings):
    settings.BASE_URL = settings.PROBE_URL = "https://old.example.org"
    data_folder.settings_file.write_text("PERUDO_MAIL_FROM=Perudo <club@example.org>")
    assert setup("--no-input", "--url=new.example.org", "--name=Кости")[0] == 0
    assert values(data_folder)["PERUDO_PROBE_URL"] == "https://new.example.org"
    assert values(data_folder)["PERUDO_MAIL_FROM"] == '"Кости" <club@example.org>'


@pytest.mark.parametrize(("step", "saved"), [("mail", False), ("administrator", True)])
def test_ctrl_c_says_what_was_saved(setup, data_folder, monkeypatch, step, saved):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(f"perudo_api.cli.setup.{step}.ask", interrupt)
    status, output = setup(lines=["Dice", "", "", ""])
    assert (status, data_folder.settings_file.exists(), "The settings are saved" in output) == (130, saved, saved)


@pytest.mark.skipif(os.geteuid() != 0, reason="Only root can write in another user's folder.")
def test_root_writes_no_file_that_the_servers_user_cannot_read(setup, data_folder):
    os.chown(data_folder.path, 4321, 4321)
    status, output = setup("--no-input")
    assert (status, list(data_folder.path.iterdir())) == (1, [])
    assert "belongs to the user 4321" in output


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("HTTPS://Perudo.Example.org./", "https://perudo.example.org"),
        ("кости.рф", "https://xn--h1admmf.xn--p1ai"),
        ("localhost:8000", "http://localhost:8000"),
        ("192.0.2.7:8000", "http://192.0.2.7:8000"),
        ("[::1]:8000", "http://[::1]:8000"),
        ("None", ""),
    ],
)
def test_an_address_is_read_as_people_type_it(typed, url):
    assert site.clean_url(typed) == url


@pytest.mark.parametrize("typed", ["club", "a b.org", "example.org:http", "ann@example.org", "https://", "a..org"])
def test_what_is_not_an_address(typed):
    with pytest.raises(BadAnswer):
        site.clean_url(typed)
