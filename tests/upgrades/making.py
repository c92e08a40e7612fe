"""Makes a sample for `scripts/keep-release`. It runs the given source with `perudo up`, and plays through its API."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import django
import httpx
import psutil

django.setup()

from perudo_api.cli.embedded.postgres import Postgres  # noqa: E402
from perudo_api.common.data_folder import DataFolder  # noqa: E402 (models load only after the set-up)
from tests.support.client import PASSWORD  # noqa: E402
from tests.support.mail import Mail  # noqa: E402
from tests.support.notation import move_json  # noqa: E402
from tests.support.system import System, eventually, perudo  # noqa: E402
from tests.upgrades.sample import migrations, next_move  # noqa: E402

# Comments, psql's own commands, and settings, some of which an older Postgres does not know.
NOT_PORTABLE = re.compile(r"^(?:--.*|\\\w+ \w+|SET \w+ = .*;|SELECT pg_catalog\.set_config\(.*|)\n", re.MULTILINE)


class Site:
    """Unlike the tests' client, it does not hold answers to today's schema."""

    def __init__(self, system):
        self.system, self.tokens, self.games, self.groups = system, {}, {}, {}

    def ask(self, name, method, path, body=None, **headers):
        headers |= {"Authorization": f"Bearer {self.tokens[name]}"} if name else {}
        url = f"{self.system.url}/api/v1{path.format(**self.games)}"
        answer = httpx.request(method, url, json=body, headers=headers, timeout=60, trust_env=False)
        assert answer.is_success, answer.text
        return answer.json() if answer.content else None

    def mails(self):
        files = sorted(self.system.folder.glob("mail/*.eml"), key=lambda path: path.stat().st_mtime_ns)
        return [Mail(path.read_bytes()) for path in files]

    def sign_up(self, name):
        address = f"{name}@example.org"
        account = {"username": name, "password": PASSWORD, "email": address}
        self.tokens[name] = self.ask(None, "POST", "/accounts", account)["token"]
        [mail] = eventually(lambda: [mail for mail in self.mails() if mail.to == address])
        self.ask(None, "POST", "/email/verify", {"token": mail.link("verify")})

    def new_game(self, name, *guests, dice=1, rules=(), **settings):
        made = self.ask("ann", "POST", "/games", {"name": name, "rules": {"dice": dice, **dict(rules)}, **settings})
        self.games[name] = f"/games/{made['id']}"
        for guest in guests:
            self.ask(guest, "POST", f"/invitations/{made['join_code']}/accept", {"entropy": f"{guest}’s luck"})

    def to_move(self, game, after=0):
        view = self.ask("ann", "GET", self.games[game])
        user = view["players"][(view["round"]["to_move"] + after) % len(view["players"])]["user"]
        return user and user["username"]

    def move(self, game, times=1, **headers):
        for _ in range(times):
            view = self.ask(mover := self.to_move(game), "GET", self.games[game])
            move = {"turn": view["turn"], **move_json(next_move(view))}
            last = self.ask(mover, "POST", f"{self.games[game]}/moves", move, **headers)
        return last

    def all_is_told(self):
        lists = (self.ask(name, "GET", "/me/notifications?limit=100")["results"] for name in self.tokens)
        return all(row["status"] != "pending" for rows in lists for row in rows)


def start_a_tournament(site):
    """A club's knockout of four, in which one semi-final is over and the other is not."""
    entrants = ("di", "ed", "flo", "gus")
    for name in entrants:
        site.sign_up(name)
    club = site.ask("di", "POST", "/clubs", {"name": "Кости & Co", "access": "open"})
    clock = {"turn_seconds": 86400, "game_seconds": 7 * 86400}
    options = {"name": "The cup", "format": "knockout", "club": club["id"], "clock": clock, "rules": {"dice": 1}}
    cup = f"/tournaments/{site.ask('di', 'POST', '/tournaments', options)['id']}"
    for name in entrants:
        site.ask(name, "POST", f"/clubs/{club['id']}/join")
        site.ask(name, "POST", f"{cup}/join")
    site.ask("di", "POST", f"{cup}/start")
    eventually(lambda: len(site.ask("di", "GET", f"{cup}/games")["results"]) == 2)
    game = site.ask("di", "GET", f"{cup}/games")["results"][0]
    site.ask(game["players"][0]["user"]["username"], "POST", f"/games/{game['id']}/moves", {"type": "resign"})
    site.groups = {"club": f"/clubs/{club['id']}", "tournament": cup}


def play(site):
    if httpx.get(f"{site.system.url}/api/v1/tournaments", trust_env=False).is_success:  # Early releases had none.
        start_a_tournament(site)
    for name in ("ann", "bo", "cy"):
        site.sign_up(name)
    site.tokens["guest"] = site.ask(None, "POST", "/accounts", {"kind": "guest"})["token"]
    site.ask("guest", "POST", "/me/endpoints", {"channel": "webhook", "url": f"{site.system.url}/never-called"})
    site.ask("guest", "PUT", "/me/blocks/cy")
    site.ask("bo", "PATCH", "/me", {"language": "ru", "timezone": "Europe/Moscow"})

    site.new_game("waiting")
    site.new_game("invitations", seats=3)
    for whom in ({"username": "bo"}, {"email": "stranger@example.org"}):
        site.ask("ann", "POST", "{invitations}/invitations", whom)
    site.new_game("active", "bo", dice=2, visibility="public", clock={"bank_seconds": 3600})
    site.move("active", times=3)
    site.ask("bo", "POST", "{active}/chat", {"text": "Удачи, it's only dice 🎲"})
    site.ask("ann", "POST", "/reports", {"username": "bo", "reason": "other"})
    site.new_game("palifico", "bo", dice=2, rules={"palifico": "automatic", "palifico_heads_up": True})
    assert site.move("palifico", times=2)["game"]["round"]["palifico"]
    for name in ("orders", "paused", "idle", "queued", "untold"):
        site.new_game(name, "bo")
    orders = {"round": 1, "orders": [{"when": {}, "then": {"type": "dudo"}}]}
    site.ask(site.to_move("orders", after=1), "PUT", "{orders}/orders", orders)
    site.new_game("vacation", "cy")
    if site.to_move("vacation") != "cy":
        site.move("vacation")
    site.new_game("bots", dice=2, bots=["normal"])
    eventually(lambda: site.to_move("bots"))
    site.new_game("finished", "bo", dice=2, visibility="public")
    while site.move("finished")["game"]["status"] == "active":
        pass
    site.new_game("cancelled")
    site.ask("ann", "POST", "{cancelled}/cancel")

    eventually(site.all_is_told)
    eventually(lambda: any(mail.to == "stranger@example.org" for mail in site.mails()))
    eventually(lambda: site.ask(None, "GET", "/leaderboard")["results"])
    site.mails_before_pause = site.mails()  # The mails about a pause show no position, so a reply cannot move.
    for name in ("ann", "bo"):
        site.ask(name, "POST", "{paused}/pause")
    site.ask("cy", "PUT", "/me/vacation", {"days": 3})
    eventually(site.all_is_told)


@contextmanager
def with_no_workers(system):
    """Beat stops first, so that the others are idle, and hold no lock, when they do."""
    workers = [process for process in system.processes() if "celery" in " ".join(process.cmdline())]
    for process in sorted(workers, key=lambda process: "beat" not in " ".join(process.cmdline())):
        process.suspend()
        psutil.wait_procs([process], timeout=1)
    try:
        yield
    finally:
        for process in workers:
            process.resume()


def describe(site, source):
    games = {}
    for name, path in site.games.items():
        view = site.ask("ann", "GET", path)
        mails = site.mails_before_pause if name == "paused" else site.mails()
        replies = {mail.to: mail.reply_to for mail in mails if view["id"] in mail.headers.get("References", "")}
        games[name] = {"view": view, "events": site.ask("ann", "GET", f"{path}/events")["results"], "replies": replies}
    facts = {"made_at": datetime.now(UTC).isoformat(), "migrations": migrations(source), "tokens": site.tokens}
    if site.groups:
        club, cup = site.groups.values()
        paths = [cup, f"{cup}/games", f"{cup}/tables", f"{cup}/standings", club, f"{club}/members", f"{club}/standings"]
        facts |= {"tournament": cup, "group_pages": {path: site.ask("di", "GET", path) for path in paths}}
    return facts | {"accounts": {name: site.ask(name, "GET", "/me") for name in site.tokens}, "games": games}


def dump(folder):
    program = Postgres(folder).programs / "pg_dump"
    options = ["--rows-per-insert=1000", "--column-inserts", "--no-owner", "--no-privileges", "--encoding=UTF8"]
    command = [program, *options, "-h", folder.postgres_socket_dir, "-U", "perudo", "perudo"]
    return NOT_PORTABLE.sub("", subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.decode())


def operate(system, *arguments):
    done = perudo(*arguments, "--data-dir", system.folder, **system.settings)
    assert done.returncode == 0, done.stderr


def record_after_a_restore(site, backup):
    site.system.stop()
    operate(site.system, "restore", backup, "--replace")
    site.system.start()
    while site.move("active")["game"]["status"] == "active":
        pass
    return site.ask("ann", "GET", "{active}/record")


def main(source, target):
    os.chdir(source)
    settings = {"PYTHONPATH": str(source), "PERUDO_WEBHOOK_PRIVATE_HOSTS": "127.0.0.1"}
    with tempfile.TemporaryDirectory() as scratch, System(Path(scratch) / "data", **settings) as system:
        play(site := Site(system))
        backup = Path(scratch) / "backup.zip"
        with with_no_workers(system):
            site.move("queued", Prefer="respond-async")
            site.move("untold")
            files = {"sample.json": describe(site, source)}
            for name in ("active", "palifico", "finished"):
                files[f"record-{name}.json"] = site.ask("ann", "GET", f"{site.games[name]}/record")
            sql = dump(DataFolder(system.folder))
            if any(source.glob("perudo_api/**/operations/backup.py")):  # The first release had no backups.
                operate(system, "backup", backup)
        shutil.rmtree(target, ignore_errors=True)
        target.mkdir()
        if backup.exists():
            files["record-restored.json"] = record_after_a_restore(site, backup)
            shutil.copyfile(backup, target / backup.name)
    (target / "dump.sql").write_text(sql)
    for name, content in files.items():
        (target / name).write_text(json.dumps(content, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
