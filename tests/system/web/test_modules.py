"""The client's modules, run in Chromium and compared with the server's logic. No server is started."""

import hashlib
import hmac
import random
import re
from copy import deepcopy
from dataclasses import replace
from itertools import product
from types import SimpleNamespace

import pytest

from games.engine.bids import Bid, least_raise
from games.engine.dice import FACES, Cup, commitment
from games.engine.game import play
from games.engine.legal import legal, refusal
from games.engine.moves import CALZA, DUDO, bid
from games.engine.round import open_round
from games.engine.rules import PRESETS, Rules
from games.engine.view import SeatView
from games.models import Game, Seat
from games.models.game import Status
from games.play.presenters import you_json
from games.web.views import bundle
from tests.limits.table import row
from tests.system.web.browser import Person, needs_chromium

pytestmark = needs_chromium


@pytest.fixture(scope="module")
def person(browser):
    def serve(route):
        file = bundle().files[re.sub(r"^http://[^/]+/(client/\w+/)?", "", route.request.url) or "index.html"]
        route.fulfill(body=file.plain, content_type=file.content_type)

    person = Person(browser, "http://127.0.0.1:9")
    person.context.route("**", serve)
    person.context.route("**/tokens/session", lambda route: route.fulfill(json={"account": None, "banned": False}))
    site = {"name": "Perudo", "registration": "open", "pages": [], "banner": None}
    person.context.route("**/api/v1/site", lambda route: route.fulfill(json=site))
    yield person.open("/")
    assert person.errors == []


# Clicks every face, and steps through every quantity that the picker allows.
_EXPLORE = """async ({ picker, calls }, games) => {
  const { renderers, patch } = await import(new URL("lib/dom.js", document.querySelector("script").src));
  const found = [];
  for (const game of games) {
    const [table, box, bids] = [{ game, pick: null }, document.createElement("div"), []];
    const render = () => patch(box, [picker(table, game.you), calls(table, game.you.legal)]);
    const press = async (control) => { control.click(); await null; await null; };
    const shown = () => [
      Number(box.querySelector(".place-bid b").textContent), Number(box.querySelector(".place-bid .die").dataset.face),
      box.querySelector(".toggle input")?.checked ?? false];
    const held = [...renderers];
    renderers.clear();
    renderers.add(render);
    box.hidden = true;
    document.body.append(box);
    render();
    const first = box.querySelector(".place-bid") && shown();
    for (const toggle of [null, ...box.querySelectorAll(".toggle input")]) {
      if (toggle) await press(toggle);
      for (const face of box.querySelectorAll(".faces input")) {
        await press(face);
        for (const step of ["plus", "minus"]) {
          do {
            bids.push(shown());
            await press(box.querySelector(`[data-key=${step}]`));
          } while (String(shown()) !== String(bids.at(-1)));
        }
      }
    }
    found.push({ first, bids, calls: [...box.querySelectorAll(".calls button")].map((call) => call.dataset.key) });
    box.remove();
    renderers.clear();
    held.forEach((renderer) => renderers.add(renderer));
  }
  return found;
}"""


def positions(rng):
    odd = Rules(face_may_drop=False, open_with_aces=True, palifico_face_change="nobody", dudo_by="anyone")
    for rules, fell in product([*PRESETS.values(), odd], [False, True]):
        round_ = open_round(rules, 1, [1, 2, 2], 0, fell_to_one=fell)
        while True:
            yield round_, round_.to_move
            yield round_, (round_.to_move + 1) % 3
            if not (bids := [move for move in legal(round_, round_.to_move).moves() if move.face]):
                break
            bids.sort(key=lambda move: (move.quantity, not move.palifico))
            round_ = play(round_, (), round_.to_move, rng.choice(bids[:7]))


def you_in(round_, seat):
    """Return the server's `you` for this position, without a stored game."""
    state = SimpleNamespace(game=Game(status=Status.ACTIVE), seat_view=lambda _: SeatView(round_, seat, ()))
    return you_json(state, Seat(number=seat))


def test_the_picker_offers_exactly_the_legal_moves_and_starts_at_the_cheapest(person):
    cases = list(positions(random.Random(1)))
    games = [{"turn": 0, "you": you_in(round_, seat)} for round_, seat in cases]
    assert len(cases) > 60
    for (round_, seat), offered in zip(cases, person.run("table/picker.js", _EXPLORE, games), strict=True):
        tried = product(range(1, round_.dice_in_play + 2), FACES, {False, not round_.palifico})
        taken = {(q, face, p) for q, face, p in tried if not refusal(round_, seat, bid(q, face, palifico=p))}
        assert set(map(tuple, offered["bids"])) == taken
        assert offered["calls"] == [call.type for call in (CALZA, DUDO) if not refusal(round_, seat, call)]
        if taken:
            first = offered["first"]
            assert not first[2]
            assert [b for b in taken if not b[2] and beats(round_, first, b) and not beats(round_, b, first)] == []


def beats(round_, later, earlier):
    options = {"aces_wild": round_.aces_wild, "face_may_drop": round_.rules.face_may_drop}
    least = least_raise(Bid(0, *earlier[:2]), later[1], **options)
    return least is not None and later[0] >= least


def test_hashes_agree_with_pythons_at_every_length(person):
    samples = [random.Random(size).randbytes(size) for size in (*range(135), 6500)]
    script = "({ sha256, hmac }, all) => all.map((b) => [[...sha256(b)], [...hmac(Uint8Array.from(b), b)]])"
    expected = [[list(hashlib.sha256(b).digest()), list(hmac.digest(b, b, "sha256"))] for b in samples]
    assert person.run("lib/sha256.js", script, [list(sample) for sample in samples]) == expected


FIRST, SECOND = Cup(b"1" * 32, ["ours", "кубик"]), Cup(b"2" * 32, ["ours", "кубик"])
SEEN = {"commitment": commitment(FIRST.secret), "entropy": "ours", "redeals": {"5000": commitment(SECOND.secret)}}


def record_of(first, second):
    """A game that was restored after its second round."""

    def deal(cup):
        return {"commitment": commitment(cup.secret), "secret": cup.secret.hex()}

    rounds = [(first, 1, {}), (first, 2, {}), (second, 5000, {"number": 5000}), (second, 5001, {})]
    redeal = deal(second) | {"round": 5000, "roll_off": False}
    return {
        "fairness": deal(first) | {"entropy": list(first.entropy), "redeals": [redeal]},
        "roll_off": [list(attempt) for attempt in first.roll_off(3)],
        "rounds": [more | {"hands": list(map(list, cup.deal(number, [5, 0, 4])))} for cup, number, more in rounds],
    }


def test_the_dice_check_passes_a_true_record_and_fails_on_any_one_die(person):
    true = record_of(FIRST, SECOND)

    def rolls(record):
        return [*record["roll_off"], *(hand for played in record["rounds"] for hand in played["hands"])]

    places = [(roll, at) for roll, dice in enumerate(rolls(true)) for at, die in enumerate(dice) if die]
    assert person.call("lib/fairness.js", "checkDice", true, SEEN) == {"fault": None, "dice": len(places)}
    forged = [deepcopy(true) for _ in places]
    for record, (roll, at) in zip(forged, places, strict=True):
        rolls(record)[roll][at] = rolls(true)[roll][at] % 6 + 1
    script = "({ checkDice }, all) => all.map((record) => checkDice(record, {}).fault)"
    assert set(person.run("lib/fairness.js", script, forged)) == {"dice"}


@pytest.mark.parametrize(
    ("first", "second", "seen", "fault"),
    [
        (replace(FIRST, secret=b"3" * 32), SECOND, SEEN, "commitment"),
        (FIRST, replace(SECOND, secret=b"3" * 32), SEEN, "commitment"),
        (replace(FIRST, entropy=[]), replace(SECOND, entropy=[]), SEEN, "entropy"),
        (FIRST, SECOND, {"hands": {"2": "11111  6666"}}, "shown"),
    ],
)
def test_a_consistent_record_must_also_match_what_the_browser_saved(person, first, second, seen, fault):
    record = record_of(first, second)
    assert [person.call("lib/fairness.js", "checkDice", record, s)["fault"] for s in ({}, seen)] == [None, fault]


def test_a_secret_must_match_its_commitment(person):
    record = record_of(replace(FIRST, secret=b"3" * 32), SECOND)
    record["fairness"]["commitment"] = SEEN["commitment"]
    assert person.call("lib/fairness.js", "checkDice", record, SEEN)["fault"] == "commitment"


@row("Games for which a browser stores data")
def test_the_notes_of_the_least_recently_opened_game_are_evicted(person, most):
    script = """({ saveGameNotes, gameNotes, writeStored }, most) => {
      writeStored("games", Object.fromEntries(Array.from({ length: most - 1 }, (_, at) => [`g${at}`, { seq: 1 }])));
      return ["last", "over"].map((id) => {
        saveGameNotes(id, { seq: 1 });
        return ["g0", "g1"].map((old) => "seq" in gameNotes(old));
      });
    }"""
    assert person.run("lib/storage.js", script, most) == [[True, True], [False, True]]
