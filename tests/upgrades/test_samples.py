"""What each release stored is loaded, migrated and played on. docs/upgrades.md says how a sample is made."""

import json
from contextlib import contextmanager
from datetime import datetime, timedelta
from uuid import uuid4

import pytest
import time_machine
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.db import connection

from games.clocks.heartbeat import report_process
from games.clocks.in_flight import MoveTracker
from games.engine.replay import replay
from games.mail.inbound.receive import receive
from games.models import ProcessReport, Role
from perudo_api.cli.operations.backup import reading
from perudo_api.cli.operations.restore import restore
from tests.support.client import PASSWORD, Client
from tests.support.clock import Clock
from tests.support.mail import Inbox
from tests.support.match import DAY
from tests.support.notation import move_json
from tests.upgrades.sample import RELEASES, ROOT, migrations, next_move

DOWNTIME = timedelta(hours=1)

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def read(path):
    return json.loads(path.read_bytes())


@each_release
def test_a_released_migration_is_not_edited(release):
    kept = read(release / "sample.json")["migrations"]
    assert {path: migrations(ROOT).get(path) for path in kept} == kept != {}


@each_release
def test_its_records_replay(release):
    results = {path.stem: replay(read(path)) for path in release.glob("record-*.json")}
    kept = 3 + (release / "backup.zip").exists()  # With a backup comes the record of a restored game.
    assert [(result.fault, len(result.rounds) > 0) for result in results.values()] == [(None, True)] * kept
    assert results["record-finished"].winner == read(release / "sample.json")["games"]["finished"]["view"]["winner"]


@contextmanager
def another_database(name):
    def administer(command):
        connection.close()
        with connection._nodb_cursor() as cursor:
            cursor.execute(command)
        ContentType.objects.clear_cache()

    usual = connection.settings_dict["NAME"]
    administer(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING 'UTF8'")
    connection.settings_dict["NAME"] = name
    try:
        yield
    finally:
        connection.settings_dict["NAME"] = usual
        administer(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def empty_site(release, django_db_modify_db_settings, django_db_blocker, mailoutbox):
    sample = read(release / "sample.json")
    made_at = datetime.fromisoformat(sample["made_at"])
    with django_db_blocker.unblock(), another_database("upgraded"), time_machine.travel(made_at, tick=False) as time:
        yield Site(sample, time, mailoutbox)


@pytest.fixture
def site(release, empty_site):
    with connection.cursor() as cursor:
        cursor.execute((release / "dump.sql").read_text())
    call_command("migrate", verbosity=0)
    return empty_site


class Site:
    def __init__(self, sample, time, sent):
        self.sample, self.time, self.sent = sample, time, sent
        self.players = {name: Client(token) for name, token in sample["tokens"].items()}
        self.ann, self.bo = self.players["ann"], self.players["bo"]
        self.kept = {name: game["view"] for name, game in sample["games"].items()}
        self.paths = {name: f"/games/{view['id']}" for name, view in self.kept.items()}

    def start(self):
        self.time.shift(DOWNTIME)
        self.clock = Clock(self.time)
        # A new process's first report removes those of the old ones. The tests' clock would not renew it.
        report_process(process := uuid4(), Role.WEB, MoveTracker(), self.clock.now)
        ProcessReport.objects.filter(pk=process).delete()
        self.clock.settle()

    def view(self, game):
        return self.ann.get(self.paths[game])

    def mover(self, game):
        view = self.view(game)
        user = view["round"] and view["players"][view["round"]["to_move"]]["user"]
        return user and user["username"]

    def reply(self, game, name, words, address=None):
        """It goes to the address of the last mail before the upgrade, unless another is given."""
        address = address or self.sample["games"][game]["replies"][f"{name}@example.org"]
        assert receive(f"From: {name}@example.org\r\n\r\n{words}\r\n".encode(), [address])

    def move_by_reply(self, game, address=None):
        name = self.mover(game)
        view = self.players[name].get(self.paths[game])
        self.reply(game, name, next_move(view), address)
        assert self.view(game)["turn"] > view["turn"], game

    def finish(self, game):
        for _ in range(30):
            if name := self.mover(game):
                view = self.players[name].get(self.paths[game])
                move = {"turn": view["turn"], **move_json(next_move(view))}
                self.players[name].post(f"{self.paths[game]}/moves", move)
            elif self.view(game)["status"] == "active":
                self.clock.run(5)
            else:
                break
        result = replay(self.ann.get(f"{self.paths[game]}/record"))
        assert (result.fault, bool(result.record.fairness.secret)) == (None, True), game
        assert result.winner == self.view(game)["winner"] is not None, game
        assert result.record.fairness.commitment.hex() == self.kept[game]["fairness"]["commitment"], game


def as_far_as(old, new):
    """Return `new` without the fields that have been added since."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: as_far_as(old[key], value) for key, value in new.items() if key in old}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_far_as, old, new))
    return new


@each_release
def test_its_games_are_played_on(site):
    all_reads_as_before(site)
    site.start()
    what_was_due_is_done(site)
    lobbies_fill(site)
    clocks_run_again(site)
    for game in ("active", "palifico", "orders", "paused", "vacation", "bots"):
        site.move_by_reply(game)
    assert site.view("orders")["last_round"]["call"] == "dudo"
    the_tournament_is_finished(site)
    for game in sorted(site.kept.keys() - {"cancelled", "idle"}):
        site.finish(game)
    site.clock.run(DAY)
    assert any(event["type"] == "player_timed_out" for event in site.ann.all(f"{site.paths['idle']}/events"))
    site.finish("idle")
    assert [row["rated_games"] for row in site.ann.all("/leaderboard")] == [2, 2]


@pytest.mark.parametrize("release", [path for path in RELEASES if (path / "backup.zip").exists()], ids=lambda p: p.name)
def test_its_backup_is_restored_and_played_on(release, empty_site):
    with reading(release / "backup.zip") as opened:
        running = len(empty_site.kept.keys() - {"finished", "cancelled"}) + ("tournament" in empty_site.sample)
        assert restore(*opened, replace=False) == running
    empty_site.start()
    for game in ("active", "palifico", "queued"):
        empty_site.finish(game)
    the_tournament_is_finished(empty_site)


def all_reads_as_before(site):
    for name, account in site.sample["accounts"].items():
        assert as_far_as(account, site.players[name].get("/me")) == account
    for name, game in site.sample["games"].items():
        old = [game["view"], game["events"]]
        assert as_far_as(old, [site.view(name), site.ann.all(f"{site.paths[name]}/events")]) == old
    for path, page in site.sample.get("group_pages", {}).items():
        assert as_far_as(page, site.players["di"].get(path)) == page
    assert Client().post("/tokens", {"username": "bo@example.org", "password": PASSWORD})["token"]
    assert [message["text"] for message in site.ann.all(f"{site.paths['active']}/chat")] == ["Удачи, it's only dice 🎲"]
    assert [len(site.players["guest"].all(path)) for path in ("/me/endpoints", "/me/blocks")] == [1, 1]


def what_was_due_is_done(site):
    assert site.view("queued")["turn"] == site.kept["queued"]["turn"] + 1
    mails = Inbox(f"{site.mover('untold')}@example.org", site.clock, site.sent).new()
    [mail] = [mail for mail in mails if site.kept["untold"]["id"] in mail.headers["References"]]
    site.move_by_reply("untold", mail.reply_to)


def lobbies_fill(site):
    site.bo.post(f"/invitations/{site.kept['waiting']['join_code']}/accept")
    site.reply("invitations", "stranger", "accept")
    site.reply("invitations", "bo", "принимаю")
    assert (site.view("waiting")["status"], site.view("invitations")["status"]) == ("active", "active")
    site.reply("invitations", "stranger", "resign")


def the_tournament_is_finished(site):
    if not (cup := site.sample.get("tournament")):
        return
    di = site.players["di"]
    for _ in range(10):
        for game in di.all(f"{cup}/games"):
            if game["round"]:
                mover = site.players[game["players"][game["round"]["to_move"]]["user"]["username"]]
                view = mover.get(f"/games/{game['id']}")
                mover.post(f"/games/{game['id']}/moves", {"turn": view["turn"], **move_json(next_move(view))})
        site.clock.settle()
    assert (di.get(cup)["status"], [game["status"] for game in di.all(f"{cup}/games")]) == (
        "finished",
        ["finished"] * 3,
    )


def clocks_run_again(site):
    def deadline(view):
        return datetime.fromisoformat(view["round"]["deadline"])

    assert deadline(site.view("idle")) - deadline(site.kept["idle"]) >= DOWNTIME
    assert deadline(site.view("vacation")) - site.clock.now > timedelta(days=3)
    assert site.bo.ok("DELETE", f"{site.paths['paused']}/pause")["status"] == "active"
