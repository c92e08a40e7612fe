"""The lobby and the account in Chromium, and a whole game in Firefox and in WebKit."""

import re
import secrets

import pytest
from authlib.integrations.requests_client import OAuth2Session
from playwright.sync_api import expect

from tests.support.client import PASSWORD, sign_up
from tests.support.match import Match
from tests.support.oauth import OAuthApp
from tests.support.system import eventually
from tests.system.web.audit import audit
from tests.system.web.browser import mail_to, needs_chromium, sign_in_code, verified
from tests.system.web.double_clicks import press_every_button, writing_calls
from tests.system.web.other_browsers import firefox, webkit
from tests.system.web.tour import MARKUP, manage

pytestmark = needs_chromium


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
    person.go(match.path)
    person.tap("Add a bot")
    person.control("Easy").focus()
    page.on("request", lambda request: request.url.endswith("/bots") and sent.append("bot"))
    for _ in range(2):  # The key is held, so the second is a repeat.
        page.keyboard.down("Enter")
        expect(remove).to_have_count(3)
        expect(page.locator(".busy")).to_have_count(0)
    person.go("/new")
    double_click(page.get_by_role("button", name="More"), lambda: None)
    expect(page.locator("output")).to_have_text("4")
    assert (sent, len(match.view()["players"])) == (["POST", "PATCH", "bot"], 4)


def test_every_button_that_writes_acts_once_when_double_clicked(new_person, system):
    assert press_every_button(new_person, system) == writing_calls()


def test_settings_say_what_is_so(new_person, system):
    me = sign_up(system.url, "kim", email="old@example.org")
    Match(me, system.player(), name="Strict", clock={"vacation": False})
    Match(me, system.player(), name="Lenient")
    person = new_person(player=me, timezone_id="UTC").open("/settings")
    page, person.expected = person.page, "400"
    expect(page.locator("section", has_text="Start my vacation").locator(".name")).to_have_text(["Strict"])
    Match(me, system.player(), name="Later", clock={"vacation": False})
    person.tap("Start my vacation")
    expect(page.locator("section", has_text="Come back now").locator(".name")).to_have_text(["Later", "Strict"])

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
    past = other.get(f"/users/{name}/games")
    past["results"][0]["annulled"] = True
    guest.page.route("**/users/*/games?*", lambda route: route.fulfill(json=past))
    guest.go(f"/players/{name}")
    expect(guest.page.locator(".rows")).to_contain_text("A moderator annulled the result")
    expect(guest.page.locator(".rows")).not_to_contain_text(re.compile("wins|2 of 2"))

    other.ok("PATCH", "/me", {"username": "renamed"})
    sign_up(system.url, name)  # The name on the open page is now another player's.
    for label in "Report", "Send to the moderators", "Block", "Block":
        guest.tap(label)
    guest.sees("Unblock")
    me = guest.client()
    assert [row["username"] for row in me.all("/reports") + me.all("/me/blocks")] == ["renamed"] * 2
    guest.go("/players/renamed")
    guest.tap("Unblock")
    expect(guest.page.get_by_role("button", name="Block", exact=True)).to_be_visible()

    own, theirs = (Match(host, seats=2, visibility="public").view() for host in (me, other))
    for person, path in (
        (guest, "/new"),
        (guest, f"/games/{own['id']}"),
        (guest, f"/join/{theirs['join_code']}"),
        (account, f"/join/{own['join_code']}"),
    ):
        person.go(path)
        person.sees("not rated: that takes two players who are not guests")


def test_a_screen_that_cannot_be_fetched_opens_when_the_server_is_back(new_person):
    person, loads = new_person().open("/"), []
    person.expected = "404|502"
    person.page.on("request", lambda sent: sent.is_navigation_request() and loads.append(sent.url))
    person.page.route("**", lambda route: route.fulfill(status=502))
    person.tap("Rules")
    person.sees("The server is out of reach")
    person.page.unroute_all()
    person.page.evaluate("dispatchEvent(new Event('online'))")
    person.sees("Keep your dice")

    person.page.route("**/leaderboard.js", lambda route: route.fulfill(status=404))
    person.tap("Leaders")
    person.sees("Something went wrong on this page")
    assert sum(url.endswith("/leaderboard") for url in loads) == 1  # One reload, and no loop.
    assert all("Failed to fetch dynamically imported module" in error for error in person.errors)
    person.errors.clear()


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


def test_an_app_gets_a_token_through_the_consent_page(new_person, system):
    name, redirect_uri = "<img src=x>" + "W" * 49, f"{system.url}/healthz"
    developer, player = sign_up(system.url, "dev"), sign_up(system.url, "una")
    client_id = OAuthApp(developer, redirect_uri, name=name).id
    app = OAuth2Session(client_id, scope="play", redirect_uri=redirect_uri, code_challenge_method="S256")
    app.trust_env, verifier = False, secrets.token_urlsafe(48)
    url, state = app.create_authorization_url(f"{system.url}/authorize", code_verifier=verifier)

    person = new_person(locale="ru-RU")
    assert "frame-ancestors 'none'" in person.page.goto(url).headers["content-security-policy"]
    person.sees(f"Приложение {name}, которое зарегистрировал игрок dev")
    person.sees("Доступ получит приложение на этом устройстве (127.0.0.1)")
    person.sees("с вашими кубиками")
    person.tap("Отказать")
    person.page.wait_for_url(re.compile(r"/healthz\?error=access_denied"))

    person.open(url).page.locator("main .pair .primary").click()
    person.page.wait_for_selector("[autocomplete=current-password]")
    person.tap(person.translate("register.create"))
    person.page.wait_for_selector("[autocomplete=new-password]")
    person.page.locator("[name=username]").fill("vera")
    person.page.locator("[name=password]").fill(PASSWORD)
    person.page.keyboard.press("Enter")
    person.sees("Вы вошли как vera")
    person.tap("Войти в другой аккаунт")
    person.page.locator("[name=username]").fill("una")
    person.page.locator("[name=password]").fill(PASSWORD)
    person.page.keyboard.press("Enter")
    person.sees("Вы вошли как una")
    assert audit(person) == []
    person.tap("Разрешить")
    person.page.wait_for_url(re.compile(r"/healthz\?code="))
    token_url = f"{system.url}/api/oauth/token"
    app.fetch_token(token_url, authorization_response=person.page.url, state=state, code_verifier=verifier)
    api = f"{system.url}/api/v1"
    assert (app.post(f"{api}/games").status_code, app.get(f"{api}/me/export").status_code) == (201, 403)

    stream = app.get(f"{api}/me/stream", stream=True, timeout=40)
    person.open("/settings").sees("Приложение игрока dev")
    assert audit(person) == []
    person.tap("Отозвать")
    assert '"code":"unauthenticated"' in stream.text
    assert (app.get(f"{api}/me").status_code, player.all("/me/tokens")) == (401, [])


def test_the_invitation_form_suggests_recent_opponents_and_matching_names(new_person, system):
    long_name = "Qui" + "W" * 27
    me, rival, stranger = system.player(), sign_up(system.url, long_name), sign_up(system.url, "quilla")
    Match(me, rival)
    person = new_person(player=me).open(Match(me, seats=4).path)
    suggested = person.page.locator(".suggestions button")
    person.tap("Invite by name or email")
    expect(suggested).to_have_text([long_name])
    person.page.locator("[name=who]").fill("@qui")
    expect(suggested).to_have_text([long_name, "quilla"])
    assert audit(person) == []
    person.tap("quilla")
    person.tap(person.translate("wait.send"))
    expect(suggested).to_have_text([long_name])
    assert len(stranger.all("/me/invitations")) == 1


_SITE = f"""
from games.site.invitations import invite_addresses
SiteText.objects.create(name="terms", texts={{"ru": "# Правила\\n{MARKUP} (https://a.test/a_(b)), www.a.test."}})
SiteText.objects.create(name="banner", texts={{"en": "We meet on Friday"}})
invite_addresses(staff=None, text="invited@example.org")
"""


def told_that_it_is_by_invitation(person):
    """The tests share one server, which is open. So only what it says of its registration is changed here."""

    def rewrite(route):
        answer = route.fetch()
        route.fulfill(response=answer, body=re.sub(r'(registration\W+)open"', r'\1invite"', answer.text()))

    person.page.route(re.compile(r"/(api/v1/site|lobby|keep|(invite|join)/\w+)$"), rewrite)
    return person


def test_a_site_that_is_by_invitation_with_its_terms_and_its_banner(new_person, system):
    def create_account(person, name):
        person.page.locator("[name=username]").fill(name)
        person.page.locator("[name=password]").fill(PASSWORD)
        expect(person.page.locator(".terms-note")).to_contain_text("Terms of use")
        assert audit(person) == []
        person.tap("Create an account")

    manage(system, _SITE)
    try:
        person = told_that_it_is_by_invitation(new_person()).open("/lobby")
        person.sees("For members only")
        person.tap("Terms of use")
        person.sees(MARKUP)
        links = [link.get_attribute("href") for link in person.page.locator("article a").all()]
        assert links == ["https://a.test/a_(b)", "https://www.a.test"]
        assert audit(person) == []
        person.tap("Sign in")
        person.sees("Forgot your password?")
        expect(person.control("Create an account")).to_have_count(0)

        person.expected = "401"
        refusal = {"status": 401, "code": "unauthenticated"}
        person.page.route("**/invitations/gone", lambda route: route.fulfill(status=401, json=refusal))
        person.go("/join/gone")
        expect(person.page.locator("h1")).to_have_text("Nothing here")

        link = mail_to(system, "invited@example.org", "invite")
        guest = new_person().open("/rules")
        guest.call("lib/session.js", "signUp", {"kind": "guest"})
        expect(guest.open(link).page.locator("h1")).to_have_text("Keep my account")

        person.open(link)
        create_account(person, "invited")
        person.sees("My games")
        person.tap("Close the announcement")
        expect(person.page.locator(".banner")).to_have_count(0)
        assert person.client().get("/me")["email_verified"]

        game = person.client().post("/games", {"seats": 2})
        friend = told_that_it_is_by_invitation(new_person()).open(f"/join/{game['join_code']}")
        friend.run("lib/install.js", "(module) => { module.installation.outdated = true; }")
        friend.tap("Take a seat")
        create_account(friend, "befriended")
        assert friend.game_path == f"/games/{game['id']}"
        sent = friend.call("lib/storage.js", "gameNotes", game["id"])["entropy"]
        assert person.client().get(friend.game_path)["fairness"]["entropy"] == [sent]
    finally:
        manage(system, "SiteText.objects.all().delete()")


def test_a_site_with_no_guests_asks_for_an_account_before_a_form_and_says_when_mail_is_delayed(new_person):
    def rewrite(route):
        answer = route.fetch()
        body = re.sub(r'(registration\W+)open"', r'\1no_guests"', answer.text())
        route.fulfill(response=answer, body=body.replace('"mail_delayed":false', '"mail_delayed":true'))

    person = new_person()
    person.page.route(re.compile(r"/(api/v1/site|new|signin)$"), rewrite)
    person.open("/signin").sees("Our mail is delayed")
    assert audit(person) == []
    person.open("/new").tap("Sign in")
    person.sees("Forgot your password?")
    person.tap("Create an account")
    expect(person.page.locator("h1")).to_have_text("Create an account")
    person.page.locator("[name=username]").fill("earlybird")
    person.page.locator("[name=password]").fill(PASSWORD)
    expect(person.page.locator(".banner")).to_have_count(0)
    person.tap("Create an account")
    expect(person.page).to_have_url(re.compile("/new$"))
