"""A moderator's work, in a real browser. Every button that writes is double-clicked."""

import csv
import io
import subprocess
from base64 import b32decode
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qs, urlsplit
from zipfile import ZipFile

import httpx
import pytest
from django_otp.oath import totp
from playwright.sync_api import expect

from games.admin.site import site
from tests.support.client import PASSWORD, Client, sign_up
from tests.support.match import Match
from tests.support.programs import require_program
from tests.support.system import eventually, perudo
from tests.support.tournament import Contest
from tests.system.web.audit import _axe
from tests.system.web.browser import chromium, mail_to

INSULT = "<script>alert('fool')</script>"
# The pause lets the first request leave, so that the second click sends another.
_CLICK_TWICE = "button => { button.click(); setTimeout(() => button.click(), 15); }"
_LOW_CONTRAST = """async () => (await axe.run(".dashboard", { runOnly: ["color-contrast"] }))
  .violations.flatMap(({ nodes }) => nodes.map((node) => node.html))"""


class Moderator:
    def __init__(self, page, url):
        self.page, self.faults, self.used = page, [], set()
        page.on("dialog", lambda dialog: (self.faults.append(dialog.message), dialog.dismiss()))
        page.on("pageerror", lambda error: self.faults.append(error))
        page.on("request", lambda sent: sent.url.startswith((url, "data:")) or self.faults.append(sent.url))

    def open(self, path):
        self.page.goto(f"/admin/{path}")

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def submit(self, button, then, **fields):
        for name, value in fields.items():
            field = self.page.locator(f".dashboard-form [name={name}]")
            field.select_option(value) if name in ("kind", "player_id") else field.fill(value)
        self.page.get_by_role("button", name=button, exact=True).evaluate(_CLICK_TWICE)
        self.sees(then)

    def act(self, path, label, **fields):
        self.open(f"{path}/")
        self.follow(label, **fields)

    def follow(self, label, **fields):
        self.page.locator(".dashboard-actions").get_by_role("link", name=label, exact=True).click()
        self.submit(label, f"Done: {label.lower()}.", reason="Because", **fields)
        self.used.add(label)

    def sign_in(self, username="chief", **fields):
        self.open("")
        self.submit("Sign in", "Open reports", username=username, password=PASSWORD, **fields)

    def rows(self, path):
        self.open(path)
        return self.page.locator("#result_list tbody tr").all_inner_texts()

    def export(self, path):
        self.open(path)
        self.page.locator("#action-toggle").check()
        self.page.locator("select[name=action]").select_option("export")
        with self.page.expect_download() as download:
            self.page.locator("button[name=index]").evaluate(_CLICK_TWICE)
        return download.value.path()

    def logged(self):
        self.open("games/auditentry/")
        return self.page.locator("td.field-what").all_text_contents()[::-1]


@pytest.fixture(scope="module")
def chief(system):
    require_program("chromium", "chromium")
    arguments = ("createsuperuser", "--username", "chief", "--email", "chief@example.org", "--noinput")
    assert perudo("manage", "--data-dir", system.folder, *arguments, DJANGO_SUPERUSER_PASSWORD=PASSWORD).returncode == 0
    with chromium() as browser:
        moderator = Moderator(browser.new_page(base_url=system.url, color_scheme="dark"), system.url)
        moderator.sign_in()
        yield moderator
    assert moderator.faults == []


def page_of(player):
    return f"accounts/user/{player.get('/me')['id']}"


@contextmanager
def colleague_of(chief, system, player):
    """Make `player` a moderator, with a browser of their own."""
    chief.act(page_of(player), "Make a moderator")
    with chief.page.context.browser.new_page(base_url=system.url) as page:
        colleague = Moderator(page, system.url)
        colleague.sign_in(player.get("/me")["username"])
        yield colleague
    assert colleague.faults == []


@pytest.mark.wheel
def test_the_dashboards_pages_and_styles_are_served(system):
    with httpx.Client(base_url=system.url, trust_env=False, follow_redirects=True) as http:
        assert "Perudo moderation" in http.get("/admin").text
        assert http.get("/static/dashboard/dashboard.css").status_code == 200


def test_every_button_acts_once(system, chief):
    require_program("npm", "npm")
    before = len(chief.logged())
    reporter, rude, third = (system.player() for _ in range(3))
    from_a_report_to_an_appeal(chief, reporter, rude, third)
    acts_on_games(chief, reporter, rude, third)
    acts_on_groups(chief, reporter, rude)
    program = sign_up(system.url, "boaster", kind="program")
    rude.post("/me/programs", {"username": "boaster", "password": PASSWORD, "description": "Rude"})
    chief.act(page_of(program), "Remove the description")
    with colleague_of(chief, system, third) as colleague:
        colleague.open("second-factor/")
        key = b32decode(colleague.page.locator(".dashboard code").inner_text())
        colleague.submit("Turn it on", "Your second factor is on", code=f"{totp(key):06}")
        colleague.open(f"accounts/user/{rude.get('/me')['id']}/sanction/")
        for label in ("Reset their second factor", "End their moderating"):
            chief.act(page_of(third), label)
        colleague.submit("Impose a sanction", "your form changed nothing", reason="Too late")
    assert chief.used == {action.label for admin in site._registry.values() for action in admin.page_actions.values()}
    assert ", ".join(chief.logged()[before:]) == (
        "Claim, Release, Claim, Hide message, Ban, Resolve, Lift ban, Hide message, Warn, Deny appeal, "
        "Pause, Resume, Extend, Hide name, Remove player, Cancel, Review signs, Annul, "
        "Hide tournament, Unhide tournament, Cancel tournament, Remove announcement, Hand over club, Close club, "
        "Remove description, Set moderator, Second factor, Reset second factor, Set moderator"
    )


def from_a_report_to_an_appeal(chief, reporter, rude, third):
    def appeal(kind):
        [sanction] = [row["id"] for row in rude.all("/me/sanctions") if row["kind"] == kind]
        rude.post(f"/me/sanctions/{sanction}/appeal", {"text": "My cat typed it."})
        return f"games/sanction/{sanction}"

    page, match, account = chief.page, Match(reporter, rude, third), rude.get("/me")
    for text in (INSULT, "And another"):
        rude.post(f"{match.path}/chat", {"text": text})
    report = reporter.post("/reports", {"username": account["id"], "game": match.id, "message": 1, "reason": "abuse"})
    chief.open("")
    page.get_by_role("link", name=account["username"], exact=True).click()
    chief.submit("Claim", "Release my claim")
    chief.submit("Release my claim", "Nobody is working")
    chief.submit("Claim", "Release my claim")
    for outcome in ("Hide the reported messages", "Ban"):
        page.get_by_label(outcome, exact=True).check()
    chief.submit("Resolve", "A ban has no end", reason="Insults", until="2100-01-01")
    page.evaluate(f"() => {{ {_axe()}\n}}")
    assert (page.locator("html.dark").count(), page.evaluate(_LOW_CONTRAST)) == (1, [])
    chief.submit("Resolve", "are resolved", until="")
    assert rude.send("GET", match.path).refusal == (403, "banned")
    eventually(lambda: match.view()["players"][1]["out"] == "removed")

    ban = appeal("ban")
    chief.act(ban, "Lift the sanction")
    chief.sees("Appeal: granted")
    expect(page.locator(".dashboard-reported")).to_contain_text(INSULT)
    assert rude.send("GET", "/me").status == 200
    chief.open(f"{ban}/lift/")
    chief.sees("It may have been done already")
    chief.act(f"games/report/{report['id']}", "Hide a message")
    chief.act(f"accounts/user/{account['id']}", "Impose a sanction", kind="warn")
    chief.sees("active, not yet acknowledged")
    chief.act(appeal("warn"), "Turn the appeal down")


def acts_on_games(chief, host, guest, third):
    match = Match(host, guest, third, name="Rude")
    chief.open(f"games/game/?q={chief.page.url.partition('/admin')[0]}{match.path}")
    chief.page.locator("#result_list").get_by_role("link", name="Rude").click()
    chief.follow("Pause", until=f"{datetime.now(UTC) + timedelta(days=3):%Y-%m-%d}")
    chief.follow("Resume")
    deadline = match.deadline
    chief.follow("Extend the deadline")
    assert match.deadline == deadline + timedelta(hours=24)
    chief.follow("Hide its name")
    chief.follow("Remove a player", player_id=third.get("/me")["id"])
    chief.follow("Cancel the game")

    for _ in range(3):
        (duel := Match(host, guest)).play("resign", guest)
    name = host.get("/me")["username"]
    eventually(lambda: host.get(f"/users/{name}")["rated_games"] == 3)
    chief.open(f"games/pairevidence/?q={host.get('/me')['id']}")
    chief.page.locator("#result_list").get_by_role("link", name="Open").click()
    chief.follow("Mark as dealt with")
    chief.act(f"games/game/{duel.id}", "Annul the result")
    chief.open(f"{page_of(host)}/")
    chief.sees("Finished games: 2.")
    assert host.get(f"/users/{name}")["statistics"]["wins"] == 2


def acts_on_groups(chief, owner, member):
    club = owner.post("/clubs", {"name": "Office", "access": "open"})
    member.post(f"/clubs/{club['id']}/join")
    owner.post(f"/clubs/{club['id']}/announcements", {"text": INSULT})
    chief.open(f"games/tournament/{Contest(owner, club=club['id']).id}/")
    for label in ("Hide", "Unhide", "Cancel the tournament"):
        chief.follow(label)
    chief.page.get_by_role("link", name="Office").click()
    chief.follow("Remove an announcement")
    chief.follow("Hand over", player_id=member.get("/me")["id"])
    chief.follow("Close the club")


def test_two_moderators_share_a_case_and_one_sees_nothing_of_a_report_about_them(system, chief):
    reporter, rude, staff = system.player(email="reporter@example.org"), system.player(), system.player()
    link = mail_to(system, "reporter@example.org", "verify")
    reporter.post("/email/verify", {"token": link.rpartition("/")[2]})
    for subject in (rude, staff):
        reporter.post("/reports", {"username": subject.get("/me")["id"], "reason": "abuse"})
    case, own_case = (f"games/reportedplayer/{subject.get('/me')['id']}/" for subject in (rude, staff))
    with colleague_of(chief, system, staff) as colleague:
        for moderator in (colleague, chief):
            moderator.open(case)
        chief.submit("Claim", "Release my claim")
        colleague.submit("Claim", "chief is working on these reports")
        expect(colleague.page.get_by_role("button", name="Claim")).to_have_count(0)
        with chief.page.context.browser.new_page(storage_state=chief.page.context.storage_state()) as tab:
            tab.goto(chief.page.url)
            Moderator(tab, system.url).submit("Release my claim", "Nobody is working")
        colleague.open(case)
        colleague.submit("Claim", "Release my claim")
        chief.page.get_by_label("Ban", exact=True).check()
        chief.submit("Resolve", "is working on these reports", reason="My notes")
        expect(chief.page.locator("[name=reason]")).to_have_value("My notes")
        assert rude.all("/me/sanctions") == []

        chief.open(own_case)
        chief.submit("Claim", "Release my claim")
        chief.page.get_by_label("Dismiss").check()
        chief.submit("Resolve", "are resolved", reason="Private notes")
        log = f"games/auditentry/?q={staff.get('/me')['id']}"
        assert ["Private notes" in "".join(moderator.rows(log)) for moderator in (chief, colleague)] == [True, False]
        assert "notice" in [row["kind"] for row in reporter.all("/me/notifications")]
        listed = [
            row for row in colleague.rows("outbox/notification/") if reporter.get("/me")["username"] in row.split()
        ]
        assert ["Notice" in row for row in listed] == [False]  # The one row is the mail that confirmed their address.


def test_a_forced_name_locks_nobody_out_and_a_removal_from_a_lobby_lasts(system, chief):
    host, rude = system.player(), system.player()
    name, lobby = rude.get("/me")["username"], Match(host, rude, seats=3)
    chief.act(page_of(rude), "Impose a sanction", kind="rename")
    again = Client(
        Client(url=system.url).post("/tokens", {"username": name, "password": PASSWORD})["token"], url=system.url
    )
    expect(chief.page.locator(".dashboard h1")).to_have_text(neutral := again.get("/me")["username"])
    assert neutral != name
    again.ok("PATCH", "/me", {"username": f"kind-{name}"})
    chief.page.get_by_role("link", name="Force a new name").click()
    chief.follow("Lift the sanction")
    chief.sees(f"kind-{name}: lifted")

    chief.act(f"games/game/{lobby.id}", "Remove a player", player_id=rude.get("/me")["id"])
    ways = (f"{lobby.path}/join", f"/invitations/{lobby.view()['join_code']}/accept")
    assert [rude.send("POST", path).status for path in ways] == [403, 403]


def test_the_terminal_client_acknowledges_a_warning(system, chief, tmp_path):
    player = system.player()
    chief.act(page_of(player), "Impose a sanction", kind="warn")
    name = player.get("/me")["username"]
    played = perudo("play", system.url, "--user", name, stdin=f"{PASSWORD}\nok\n", XDG_CONFIG_HOME=str(tmp_path))
    assert "A warning from a moderator" in played.stdout.partition("You have no open games")[0]
    chief.open(f"{page_of(player)}/")
    chief.sees("active, acknowledged on")


def test_libreoffice_runs_no_formula_from_an_export(system, chief, tmp_path):
    office = require_program("soffice", "libreoffice-calc-nogui")
    names, host, before = (
        ["=1+1", "+1+1", "-1+1", "@SUM(1)", 'a",=1+1', "a;=1+1", "Пятница"],
        system.player(),
        chief.logged(),
    )
    for name in names:
        host.post("/games", {"name": name})
    exported = chief.export(f"games/game/?q={host.get('/me')['id']}").read_text("utf-8")
    assert chief.logged()[len(before) :] == ["Export"]
    assert len(list(csv.DictReader(io.StringIO(exported)))) == len(names)
    files = {"export": exported, "unescaped": exported.replace("\"'", '"')}
    for name, text in files.items():
        (tmp_path / f"{name}.csv").write_text(text, "utf-8")
    options = f"-env:UserInstallation={tmp_path.as_uri()}/profile", "--headless", "--infilter=CSV:44,34,76"
    command = [office, *options, "--convert-to", "ods", *(f"{name}.csv" for name in files)]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=180)
    sheets = [ZipFile(tmp_path / f"{name}.ods").read("content.xml").decode() for name in files]
    assert [("table:formula=" in sheet, "Пятница" in sheet) for sheet in sheets] == [(False, True), (True, True)]


def test_the_qr_code_sets_up_a_second_factor_and_moves_it(chief, tmp_path):
    scanner, page = require_program("zbarimg", "zbar-tools"), chief.page

    def scan():
        page.get_by_alt_text("QR code").screenshot(path=tmp_path / "code.png")
        url = subprocess.check_output([scanner, "--nodbus", "--quiet", "--raw", tmp_path / "code.png"], text=True)
        assert url.startswith("otpauth://totp/Perudo")
        return b32decode(parse_qs(urlsplit(url.strip()).query)["secret"][0])

    def code(key, drift=0):
        """A code works once. The next one is accepted early, which saves waiting for it."""
        return f"{totp(key, drift=drift):06}"

    before = len(chief.logged())
    chief.open("second-factor/")
    old = scan()
    chief.submit("Turn it on", "Your second factor is on", code=code(old))
    page.get_by_role("link", name="Move it").click()
    new = scan()
    chief.submit("Move it", "Your second factor is on", old_code=code(old, 1), code=code(new))
    page.context.clear_cookies()
    chief.sign_in(code=code(new, 1))
    assert chief.logged()[before:] == ["Second factor"] * 2
