"""End-to-end tests of the client in Chromium. Each file here starts one server."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.games.web.outcomes import new_match, play_every_outcome
from tests.perudo_api.outbox.push.mocks import Browser, Receiver
from tests.support.client import PASSWORD, sign_up
from tests.support.match import Match
from tests.support.system import eventually
from tests.system.web.audit import audit
from tests.system.web.browser import DESKTOP, LAN_HOST, mail_to, needs_chromium
from tests.system.web.tour import MARKUP, manage, tour, until_turn_of

pytestmark = needs_chromium
LOST = "ERR_INTERNET_DISCONNECTED|ERR_CONNECTION_RESET"


def test_one_tap_leads_to_a_game_against_bots_on_a_light_first_load(new_person):
    person, answers = new_person(locale="ru-RU"), []
    person.page.on("requestfinished", lambda request: answers.append(request))
    person.open("/")
    sizes = [request.sizes() for request in answers]
    weight = sum(size["responseBodySize"] + size["responseHeadersSize"] for size in sizes)
    print(f"The first load is {weight:,} bytes, in {len(sizes)} answers.")
    assert 50_000 < weight < 150_000

    person.tap("Играть с ботами")
    expect(person.page.locator(".seat")).to_have_count(2)
    game = person.client().get(person.game_path)
    assert (game["status"], [player["bot"] for player in game["players"]]) == ("active", [None, "easy", "normal"])
    assert len(game["fairness"]["entropy"]) == 1


def test_two_phones_play_a_whole_game_and_one_loses_its_connection(new_person, system):
    """Both are on plain HTTP at a LAN address, where crypto.subtle, the clipboard and workers are unavailable."""
    people = ann, bo = [new_person(system.url.replace("127.0.0.1", LAN_HOST)) for _ in range(2)]
    ann.open("/").tap("Play with friends")
    assert ann.page.evaluate("[isSecureContext, crypto.subtle]") == [False, None]
    ann.page.get_by_label("Friends, slowly").check()
    ann.page.locator("summary").last.click()
    ann.page.get_by_label("Dice each").select_option("2")
    ann.tap("Open the table")
    ann.tap("Copy the link")
    ann.expect_announcement("The link is copied.")
    bo.open(ann.page.locator("#invitation").input_value()).tap("Take a seat")
    path, players = bo.game_path, [person.client(system.url) for person in people]

    made = []
    while (game := players[0].get(path))["status"] == "active":
        seat, bids = game["round"]["to_move"], game["round"]["bids"]
        mover, other = people[seat], people[1 - seat]
        for person, player in zip(people, players, strict=True):
            person.at_turn(game["turn"])
            if game["last_round"] and not bids:
                ended = game["last_round"]
                expect(person.page.locator(".reveal .die.counts")).to_have_count(ended["count"])
                expect(person.page.locator(".outcome")).to_contain_text(
                    "You lose" if person is people[ended["loser"]] else "loses"
                )
                person.tap("Next round")
            hand = ", ".join(map(str, player.get(path)["you"]["hand"]))
            expect(person.page.locator(".hand")).to_have_attribute("aria-label", hand)
        expect(other.page.locator(".picker")).to_have_count(0)

        if game["turn"] == 2:  # The mover bids while offline.
            mover.lose_connection(LOST)
            mover.page.locator(".place-bid").click()
            mover.sees("has not got through yet")
            assert players[0].get(path)["turn"] == 2
            mover.context.set_offline(False)
        elif game["turn"] == 3:  # The same player misses the call.
            other.lose_connection(LOST)
            mover.make_call("dudo")
            mover.at_turn(4)
            other.at_turn(3)
            other.context.set_offline(False)
        elif bids:
            mover.make_call("dudo")
        else:
            mover.page.locator(".place-bid").click()
        made.append("round_ended" if bids else "bid_made")
        other.at_turn(game["turn"] + 1)

    assert len(made) >= 4
    assert [event["type"] for event in players[0].all(f"{path}/events") if event["type"] in made] == made
    for seat, person in enumerate(people):
        person.tap("See the result")
        expect(person.page.locator(".game-over h2")).to_contain_text("You win" if seat == game["winner"] else " wins")
        expect(person.page.locator(".offline")).to_be_empty()
    bo.tap("Check the dice")
    bo.sees("dice of this game check out")
    bo.sees("Your own randomness went in last")
    bo.tap("Close")

    record = players[0].get(f"{path}/record")
    record["rounds"][0]["hands"][0][0] = record["rounds"][0]["hands"][0][0] % 6 + 1
    ann.page.route("**/record", lambda route: route.fulfill(json=record))
    ann.tap("Check the dice")
    ann.sees("Some dice do not follow from the secret")
    ann.tap("Close")

    ann.tap("Rematch")
    bo.tap("Join the rematch")
    expect(ann.page.locator(".own")).to_be_visible()
    assert ann.game_path == bo.game_path != path


def test_a_move_is_sent_again_safely_and_a_stale_one_is_explained(new_person, system):
    me, other = system.player(), system.player()
    match, sent, reconnected = Match(me, other), [], []
    until_turn_of(match, me)
    person, turn = new_person(player=me).open(match.path), match.view()["turn"]

    def drop_the_response(route):
        if reconnected:
            route.continue_()
        else:
            sent.append(route.fetch().status)
            route.abort("connectionreset")

    person.expected = f"{LOST}|409"
    person.page.route("**/moves", drop_the_response)
    person.page.locator(".place-bid").click()
    person.sees("has not got through yet")
    match.play("5x4")  # It is our turn again, and the bid must not be made a second time.
    person.open(match.path).sees("has not got through yet")
    with person.page.expect_response("**/moves") as repeated:
        reconnected.append(True)
        person.page.evaluate("dispatchEvent(new Event('online'))")
    assert (sent[0], repeated.value.status, match.view()["turn"]) == (201, 200, turn + 2)
    expect(person.page.locator(".place-bid")).to_be_visible()
    expect(person.page.locator(".error")).to_have_count(0)

    person.lose_connection(person.expected)
    match.play("6x4 7x4")  # From another device.
    person.make_call("dudo")
    person.context.set_offline(False)
    person.sees("The game moved on first, so your move (Doodoo) was not played.")
    person.at_turn(turn + 4)
    assert match.view()["last_round"] is None

    person.page.locator(".calls .dudo").click()
    person.sees("Doodoo?")
    match.play("8x4")
    expect(person.page.locator("dialog")).to_have_count(0)


def test_every_outcome_of_a_round_is_worded(new_person, system):
    match, players = new_match(*(system.player() for _ in range(3)))
    first, _, third = (player.get("/me")["username"] for player in players)
    person = new_person(player=players[1], size=DESKTOP).open(match.path)
    expected = [
        ("exactly right.", "You have a full hand already, and open.", "true"),
        ("so it stands.", f"{third} loses a die.", "false"),
        ("so it stands.", f"{first} loses a die.", "false"),
        ("exactly right.", f"{third} wins a die back.", "true"),
        ("not exact.", f"{first} loses their last die.", "false"),
        ("so it was too high.", "You lose a die.", "true"),
        (f"{third} resigns.", "The round is void.", None),
    ]
    for _, (reason, outcome, _) in zip(play_every_outcome(match, *players), expected, strict=True):
        expect(person.page.locator(".outcome")).to_have_text(outcome)
        expect(person.page.locator(".reveal")).to_contain_text(reason)
        expect(person.page.locator(".side .round_ended").last).to_contain_text(outcome)
        person.page.locator(".dismiss-reveal").click()

    person.go(f"{match.path}/replay")
    for _, outcome, call_was_right in expected[:-1]:
        expect(person.page.locator(".outcome")).to_have_text(outcome)
        expect(person.page.locator(".review .tag").last).to_have_text(call_was_right)
        person.tap("Next round")


@pytest.mark.parametrize("dice", [1, 2])
def test_a_timeout_that_costs_a_die_voids_the_round(new_person, system, dice):
    players = system.player(), system.player()
    match = Match(*players, rules={"dice": dice}, clock={"turn_seconds": 5, "on_timeout": "lose_die"})
    late = players[eventually(lambda: match.events("round_ended"))[0]["loser"]]
    person = new_person(player=late).open(f"{match.path}/replay")
    lost = "your last die" if dice == 1 else "a die"
    expect(person.page.locator(".reveal .call")).to_contain_text(f"You run out of time, and lose {lost}.")
    expect(person.page.locator(".verdict")).to_have_text("The round is void.")


def test_a_game_with_no_host_names_no_inviter_and_offers_nobody_the_hosts_tools(new_person, system):
    me, other = system.player(), system.player()
    script = f"""
from accounts.models import User
from games.engine.pace import Pace
from games.engine.rules import Rules
from games.lobby.seats import create_game
others = [User.objects.get(pk="{me.get("/me")["id"]}")]
create_game(host=None, others=others, seats=2, visibility="private", rated=False, rules=Rules(), pace=Pace())
"""
    manage(system, script)
    [game] = me.all("/games?mine=true")
    path, join = f"/games/{game['id']}", f"/join/{game['join_code']}"
    person = new_person(player=me).open(path)
    expect(person.page.locator(".waiting .who")).to_have_text(["You", "1 free seat"])
    expect(person.page.locator(".waiting")).not_to_contain_text(re.compile("Cancel the game|Add a bot"))
    person.expected = "404"  # The open table may refresh once more, after the private game is closed to this player.
    person.tap("Leave the table")
    person.sees("You have no game going.")

    person.open(join).sees("You are invited to play")
    person.tap("Take a seat")
    person.sees("Waiting for players")
    other.post(f"/invitations/{game['join_code']}/accept")
    person.page.locator(".seat").click()
    person.sees("Profile")
    expect(person.page.locator("dialog")).not_to_contain_text("Let a bot stand in")
    assert (me.get(path)["status"], me.get(path)["host"]) == ("active", None)


def test_the_keyboard_alone_plays_and_moves_are_announced(new_person, system):
    me, other = system.player(), system.player()
    match = Match(me, other)
    until_turn_of(match, me)
    person = new_person(player=me, size=DESKTOP).open("/")
    keys = person.page.keyboard
    person.tab_to(".row.highlighted")
    keys.press("Enter")
    expect(person.page.locator(".action-panel")).to_be_focused()
    for key in ("6", "+", "+", "+", "-", "Enter"):
        keys.press(key)
    person.sees("to move")
    assert match.view()["round"]["bids"][-1] == {"seat": 0, "quantity": 3, "face": 6, "stand_in": False}

    match.play("10x6")
    hand = ", ".join(map(str, match.view()["you"]["hand"]))
    person.expect_announcement(f"Your turn. The bid is 10 sixes. Your dice: {hand}")
    for key in ("d", "Enter"):  # An extra Enter presses Cancel.
        keys.press(key)
    expect(person.page.locator("dialog")).to_have_count(0)
    assert match.view()["last_round"] is None
    for key in ("d", "Tab", "Enter"):
        keys.press(key)
    person.expect_announcement(re.compile("loses? a die"))
    keys.press("Enter")
    expect(person.page.locator(".own")).to_be_visible()

    person.tab_to(".chat input")
    keys.type("d1 j+\n")
    eventually(lambda: [said["text"] for said in other.all(f"{match.path}/chat")] == ["d1 j+"])


def test_an_order_plays_while_its_player_is_at_the_next_game(new_person, system):
    me, other = system.player(), system.player()
    first, second = Match(me, other), Match(me, other)
    until_turn_of(first, other)
    until_turn_of(second, me)
    person = new_person(player=me).open(first.path)
    person.tap("Standing orders")
    person.page.get_by_label("How many").select_option("6")
    person.tap("Add this order")
    expect(person.page.locator(".orders")).to_have_text("If the bid is at least 6 of any face, call Doodoo.")
    person.tap("Close")
    person.tap("Next game")
    person.sees("Your turn")
    assert person.game_path == second.path

    assert first.play("10x6")["last_round"]["caller"] == 0
    person.page.go_back()
    expect(person.page.locator(".reveal .call")).to_contain_text("Your order called Doodoo")


def test_a_guest_is_matched_names_themselves_goes_away_and_leaves(new_person, system):
    person, other = new_person(timezone_id="Asia/Tokyo").open("/lobby"), system.player()
    person.page.get_by_label("A day").check()
    person.tap("Find opponents")
    person.sees("Looking for players")
    me = person.client()
    search = me.get("/me/matchmaking")["search"]
    other.ok("PUT", "/me/matchmaking", {name: search[name] for name in ("speed", "seats", "rated")})
    path = person.game_path
    person.tap("Menu")
    person.tap("Choose my name")
    person.page.keyboard.type("Hana\n")
    expect(person.page.locator("dialog")).to_have_count(0)

    person.go("/settings")
    person.page.get_by_label("Quiet hours").click()
    person.expect_announcement("Saved.")
    person.tap("Start my vacation")
    person.sees("You are on vacation")
    with person.page.expect_download() as saved:
        person.tap("Download it all")
    account = json.loads(saved.value.path().read_text())["account"]
    assert (account["username"], account["timezone"], account["quiet_hours"]["end"]) == ("Hana", "Asia/Tokyo", "08:00")
    assert me.get("/me")["vacation"]["until"]

    person.expected = "401"  # Its stream is cut off.
    person.tap("Delete my account")
    person.tap("Delete for good")
    person.sees("Five dice, one cup")
    assert (me.send("GET", "/me").status, other.get(path)["status"]) == (401, "finished")


def test_an_open_table_follows_a_restore_and_its_dice_still_check(new_person, system):
    me, other = system.player(), system.player()
    match = Match(me, other, rules={"dice": 2})
    match.play("4x6 dudo 1x2")
    me.ok("PUT", f"{match.path}/read", {"seq": match.view()["seq"]})
    person = new_person(player=me).open(match.path)
    imports = "from games import restore\nfrom games.play.locking import locked_game"
    manage(system, f"{imports}\nwith locked_game('{match.id}') as locked: restore._restart(locked, locked.now)")
    person.sees("The server was restored from a backup")
    person.at_turn(match.view()["turn"])
    expect(person.page.locator(".own .hand")).to_have_attribute("aria-label", str(match.view()["you"]["hand"])[1:-1])
    expect(person.page.locator(".standing")).to_have_count(0)

    person.expected = "409"  # After a restore, the first attempt to resign is rejected for having no `turn`.
    for name in ("Menu", "Resign", "Resign", "See the result", "Check the dice"):
        person.tap(name)
    person.sees("dice of this game check out")
    person.sees("Later rounds come from a new secret")


def test_links_in_mails_lead_to_the_table(new_person, system):
    address, host = "zoe@example.org", system.player()
    zoe, person = sign_up(system.url, "zoe", email=address), new_person()
    person.page.goto(mail_to(system, address, "verify"))
    person.page.get_by_role("button", name="Confirm my address").click()
    expect(person.page.get_by_role("link", name="Go to my games")).to_have_attribute("href", "/")
    assert audit(person) == []

    match = Match(host, seats=2, visibility="private")
    host.post(f"{match.path}/invitations", {"username": "zoe"})
    person.open(mail_to(system, address, "join")).tap("Sign in")
    person.tap("Sign in by a mailed link")
    person.page.get_by_label("Email").filter(visible=True).last.fill(address)
    person.tap("Send the link")
    person.page.goto(mail_to(system, address, "signin"))
    person.page.get_by_role("link", name="Sign in on this device").click()
    person.tap("Take a seat")
    assert person.game_path == match.path
    match.players = host, zoe
    until_turn_of(match, zoe)

    elsewhere = new_person()
    elsewhere.expected = "404"
    elsewhere.open(mail_to(system, address, "games")).sees("This table is private")
    assert audit(elsewhere) == []
    elsewhere.tap("Sign in")
    elsewhere.page.get_by_label("Name or email").fill(address)
    elsewhere.page.get_by_label("Password", exact=True).fill(PASSWORD)
    elsewhere.page.keyboard.press("Enter")
    elsewhere.sees("Your turn")
    assert elsewhere.game_path == match.path


def test_it_installs_shows_a_push_and_opens_with_no_connection(new_person, system):
    me, other, keys = system.player(), system.player(), Browser()
    person = new_person(player=me, service_workers="allow", permissions=["notifications"])
    page, devtools, workers = person.page, person.context.new_cdp_session(person.page), []
    devtools.on("ServiceWorker.workerRegistrationUpdated", lambda news: workers.extend(news["registrations"]))
    devtools.send("ServiceWorker.enable")
    with Receiver(201) as service:
        # The receiver is a mock of the browser vendor's push service, which a test cannot reach.
        subscription = json.dumps({"endpoint": service.url, "keys": {"p256dh": keys.p256dh, "auth": keys.auth}})
        page.add_init_script(
            f"PushManager.prototype.subscribe = async () => ({{ ...{subscription}, toJSON() {{ return this; }} }})"
        )
        person.open("/settings").tap("Notify me on this device")
        person.sees("This device gets pushes")
        match = Match(other, me, name="Friday")
        until_turn_of(match, me)
        pushed = keys.decrypt(eventually(lambda: service.requests)[0].body).decode()
    worker = {"origin": system.url, "registrationId": workers[0]["registrationId"]}
    shown = """async () => (await (await navigator.serviceWorker.ready).getNotifications())
      .map(({ title, body, data }) => [title, body.split("\\n")[0], data.path])"""

    def push_and_look():
        """Chromium does not confirm that a push has arrived. A repeat replaces the notification, by its tag."""
        devtools.send("ServiceWorker.deliverPushMessage", worker | {"data": pushed})
        page.wait_for_timeout(500)
        return page.evaluate(shown)

    assert eventually(push_and_look) == [["Perudo: Friday", "It is your turn", match.path]]
    faults = devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {fault["errorId"] for fault in faults} <= {"in-incognito"}

    person.lose_connection(f"{LOST}|ERR_FAILED")
    person.open(match.path).sees("The server is out of reach")
    person.context.set_offline(False)
    person.sees("Your turn")


def test_every_screen_is_accessible_fits_a_phone_and_shows_text_as_text(new_person, system):
    person, faults, with_markup = new_person(), {}, set()
    for screen in tour(person, system):
        faults[screen] = audit(person)
        if MARKUP in person.page.inner_text("body"):
            with_markup.add(screen)
    assert {screen: found for screen, found in faults.items() if found} == {}
    assert len(faults) > 30
    assert with_markup >= {"invitation", "chat", "home", "lobby", "club", "clubs", "club-invitation"}

    # Check that the audit can fail.
    person.page.evaluate("""() => {
      document.querySelector("main").append(document.createElement("button"));
      document.querySelector("h1").style.cssText = "width: 500px; color: light-dark(#000, #111)";
    }""")
    assert {fault.split(":")[0] for fault in audit(person)} == {"button-name", "color-contrast", "too wide"}


def test_a_player_whose_mail_has_stopped_is_told_on_every_screen(new_person, system):
    player = system.player(email="gone@example.org")
    match = Match(player, system.player())
    person = new_person(player=player).open(match.path)
    notice = person.page.get_by_role("alert").filter(has_text="Our mail to you bounces")
    expect(notice).to_have_count(0)
    manage(
        system,
        "from perudo_api.outbox.mailboxes import stop_mail_to\n"
        "User.objects.filter(email='gone@example.org').update(email_verified=True)\n"
        "stop_mail_to('gone@example.org', 'No such user.')",
    )
    person.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(notice).to_be_in_viewport()
    assert audit(person) == []
    person.tap("Check your address")
    person.sees("Send the link again")
    expect(notice).to_be_visible()
