"""The lobby and the account in Chromium, and a whole game in Firefox and in WebKit."""

import re
from collections import Counter

import pytest
from playwright.sync_api import expect

from tests.support.client import PASSWORD, sign_up
from tests.support.mail import Mail
from tests.support.match import Match
from tests.support.system import eventually
from tests.system.web.audit import audit
from tests.system.web.browser import mail_to, needs_chromium
from tests.system.web.other_browsers import firefox, webkit

pytestmark = needs_chromium


def verified(system, name):
    player = sign_up(system.url, name, email=f"{name}@example.org")
    player.post("/email/verify", {"token": mail_to(system, f"{name}@example.org", "verify")})
    return player


def sign_in_code(system, address):
    mail_to(system, address, "signin")
    mails = (Mail(path.read_bytes()) for path in (system.folder / "mail").glob("*.eml"))
    return re.search(r"link: (\w{4}-\w{4})", "".join(mail.text for mail in mails if mail.to == address))[1]


def test_a_token_in_local_storage_moves_to_a_cookie_that_outlives_it(new_person, system):
    me = system.player()
    person = new_person(player=me).open("/")
    eventually(lambda: person.page.evaluate("!localStorage['perudo.token']"))
    assert person.page.evaluate("localStorage.clear(), document.cookie") == ""
    person.open("/settings").sees(me.get("/me")["username"])
    person.expected = "401"  # Its stream is cut off.
    person.tap("Sign out")
    person.sees("Five dice, one cup")
    assert person.context.cookies() == []


def test_mailed_invitations_seat_an_account_and_a_newcomer(new_person, system):
    host, ida = system.player(), verified(system, "ida")
    match = Match(host, seats=4, visibility="private", rated=True, clock={"vacation": False}, min_reliability=80)
    for address in "ida@example.org", "new@example.org":
        host.post(f"{match.path}/invitations", {"email": address})

    person = new_person().open(mail_to(system, "ida@example.org", "join"))
    person.sees("This seat is held for ida.")
    person.sees("rated, except for guests · no vacations · needs 80% of moves in time")
    person.tap("Take a seat")
    person.page.get_by_label("Code from the mail").fill(sign_in_code(system, "ida@example.org"))
    assert ida.get(match.path)["you"]["seat"] == 1
    assert audit(person) == []
    person.tap("Sign in with the code")
    assert person.game_path == match.path

    newcomer = new_person().open("/lobby")
    newcomer.tap("I have an invitation code")
    newcomer.page.get_by_label("whole link").fill(mail_to(system, "new@example.org", "join") + "/?from=a/b#c")
    newcomer.tap("Open the invitation")
    newcomer.tap("Take a seat")
    assert newcomer.game_path == match.path
    assert newcomer.client().get("/me")["email_verified"]


def test_an_abandoned_sign_in_does_not_redirect_the_next(new_person, system):
    sign_up(system.url, "max")
    person = new_person().open(f"/join/{Match(system.player(), seats=2).view()['join_code']}")
    person.tap("Sign in")
    person.sees("Forgot your password?")
    person.go("/rules")
    person.tap("Sign in")
    person.page.get_by_label("Name or email").fill("max")
    person.page.get_by_label("Password", exact=True).fill(PASSWORD)
    person.page.keyboard.press("Enter")
    person.sees("You have no game going.")


@pytest.mark.parametrize("pointer", ["mouse", "touch"])
def test_the_second_half_of_a_double_click_does_nothing(new_person, system, pointer):
    """The second half comes once the first has changed the screen, which is when it does harm."""
    host = system.player()
    match = Match(host, seats=6, bots=["easy"] * 3)
    person = new_person(player=host).open(match.path)
    page = person.page
    if pointer == "touch":  # Like Safari, count no taps. And let no time pass, however slow the machine is.
        page.evaluate("""() => {
          Object.defineProperty(UIEvent.prototype, "detail", { value: 1 });
          Object.defineProperty(Event.prototype, "timeStamp", { value: 0 });
        }""")

    def double_click(target, changed):
        target.scroll_into_view_if_needed()
        box = target.bounding_box()
        point = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        for count in 1, 2:
            if pointer == "touch":
                page.touchscreen.tap(*point)
            else:
                page.mouse.move(*point)
                page.mouse.down(click_count=count)
                page.mouse.up(click_count=count)
            changed()

    sent = []
    page.on("request", lambda request: request.url.endswith(("/remove", "/me")) and sent.append(request.method))
    remove = page.get_by_role("button", name="Remove")
    double_click(remove.first, lambda: expect(remove).to_have_count(2))
    person.go("/settings")
    double_click(
        page.get_by_label("Quiet hours"), lambda: expect(page.get_by_label("From", exact=True)).to_be_visible()
    )
    person.go("/new")
    double_click(page.get_by_role("button", name="More"), lambda: None)
    expect(page.locator("output")).to_have_text("4")
    assert (sent, len(match.view()["players"])) == (["POST", "PATCH"], 3)


def test_each_button_of_the_lobby_and_settings_writes_once_when_double_clicked(new_person, system):
    person, name, sent = new_person(player=system.player()).open("/new"), system.player().get("/me")["username"], []
    page = person.page
    page.on("request", lambda request: request.method != "GET" and sent.append(request.url.rpartition("/")[2]))

    def press(label, result):
        person.tap(label, click_count=2)
        person.sees(result)

    page.get_by_label("Friends, slowly").check()
    person.tap("More")
    press("Open the table", "2 free seats")
    person.tap("Add a bot")
    press("Easy", "1 free seat")
    person.tap("Invite by name or email")
    page.get_by_label("Name or email").fill(name)
    press("Invite", "invited")
    press(f"Remove {name}", "1 free seat")
    press("Cancel the game", "Cancel this game?")
    press("Cancel the game", "You have no game going.")
    person.go("/settings")
    press("Start my vacation", "You are on vacation")
    press("Come back now", "Start my vacation")
    person.go(f"/players/{name}")
    person.tap("Block")
    press("Block", "Unblock")
    person.go("/lobby")
    page.get_by_label("An hour").check()
    press("Find opponents", "Looking for players")
    press("Stop looking", "Find opponents")
    counts = Counter(sent)
    once, both_ways = ("games", "bots", "invitations", "cancel", name), ("vacation", "matchmaking")
    assert [counts[path] for path in (*once, *both_ways)] == [1] * len(once) + [2] * len(both_ways)


def test_settings_say_what_is_so(new_person, system):
    me = sign_up(system.url, "kim", email="old@example.org")
    Match(me, system.player(), name="Strict", clock={"vacation": False})
    Match(me, system.player(), name="Lenient")
    person = new_person(player=me, timezone_id="UTC").open("/settings")
    page, person.expected = person.page, "400"
    expect(page.locator("section", has_text="Start my vacation").locator(".name")).to_have_text(["Strict"])

    me.ok("PATCH", "/me", {"email": "fresh@example.org"})
    page.get_by_label("Name", exact=True).fill("kimi")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Email", exact=True)).to_have_value("fresh@example.org")

    page.get_by_label("Quiet hours").click()
    page.get_by_label("To", exact=True).fill("21:00")
    page.locator("form:has([name=end]) button").click()
    expect(page.locator("form:has([name=end]) .error")).to_have_text("Quiet hours last from a minute to 12 hours.")

    page.get_by_label("Time zone").select_option("Asia/Tokyo")
    person.sees("Use this device's")
    assert re.fullmatch(r"2\sJan\s0?5:00\sGMT\+9", person.call("lib/time.js", "when", "2001-01-01T20:00:00Z"))

    person.go("/new")
    person.tap("Clock")
    page.get_by_label("Time for a move").select_option("3600")
    expect(page.locator(".tiles label").first).to_contain_text("1 hour a move · private")


def test_a_guest_meets_an_account_and_is_told_what_is_rated(new_person, system):
    other = system.player()
    account, guest = new_person(player=other).open("/lobby"), new_person().open("/lobby")
    account.tap("Find opponents")
    account.sees("Looking for players")
    guest.tap("Find opponents")
    assert guest.game_path == account.game_path
    other.post(f"{guest.game_path}/moves", {"type": "resign"})

    name = other.get("/me")["username"]
    guest.go(f"/players/{name}")
    expect(guest.page.locator(".rows")).to_contain_text(re.compile(r"guest\d+ wins"))
    guest.client().ok("PUT", f"/me/blocks/{name}")
    guest.go(f"/players/{name}")
    guest.tap("Unblock")
    expect(guest.page.get_by_role("button", name="Block", exact=True)).to_be_visible()

    guest.go(Match(guest.client(), seats=2, visibility="public").path)
    guest.sees("not rated: that takes two players who are not guests")


@pytest.mark.parametrize("start", [firefox, webkit])
def test_a_whole_game_in_another_browser(start, system, tmp_path):
    """A guest takes a seat, keeps it with only the cookie, and plays with the pointer until the result."""
    host = system.player()
    match = Match(host, seats=2, visibility="private", rules={"dice": 2})
    with start(tmp_path) as browser:
        browser.open(f"{system.url}/join/{match.view()['join_code']}")
        eventually(lambda: browser.click(".invitation .gold"))
        eventually(lambda: browser.run("return Boolean(document.querySelector('.own'))"))
        browser.run("localStorage.clear()")
        browser.open(system.url + match.path)
        browser.run(
            "window.errors = []; onerror = onunhandledrejection = (error) => errors.push(`${error.reason ?? error}`)"
        )

        def step():
            game = match.view()
            if game["round"] and game["round"]["to_move"] == 0:
                match.play("dudo" if game["round"]["bids"] else "1x2")
            any(map(browser.click, ("dialog .dudo", ".dismiss-reveal", ".calls .dudo", ".place-bid")))
            return browser.run("return document.querySelector('.game-over h2')?.textContent")

        result, game = eventually(step, 120), match.view()
        assert ("You win" in result, game["status"]) == (game["winner"] == 1, "finished")
        assert browser.run("return [errors, getComputedStyle(document.body).color]") == [[], "rgb(34, 32, 28)"]
