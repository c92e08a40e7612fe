"""Run one drill: start the system, play games, inject faults, and gather the evidence."""

import random
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from perudo_api.common.data_folder import LocalError
from scripts.drills import weakened
from scripts.drills.client import Client
from scripts.drills.evidence import Evidence, gather
from scripts.drills.faults import Faults
from scripts.drills.journal import Journal
from scripts.drills.mail import MailServer
from scripts.drills.players import Context, Table
from scripts.drills.site import WAIT_SECONDS, Site, start, wait_for


@dataclass(frozen=True)
class Plan:
    faults: int
    kinds: list[str]
    tables: int
    copies: int
    turn_seconds: int
    seed: int
    pooler: str | None
    without: str | None


def run(plan: Plan, path: Path) -> Evidence:
    journal, over = Journal(path / "journal.jsonl"), threading.Event()
    mail = MailServer(journal, over)
    site = Site(path, copies=plan.copies, pooler=plan.pooler, **_settings(plan, mail))
    context = Context(site, mail, journal, plan.turn_seconds, over)
    with ExitStack() as stack:
        mail.server.start()
        stack.callback(mail.server.stop)
        stack.callback(site.stop)
        stack.callback(context.close)
        site.start_services()
        start(*site.nodes)  # Together, so that they race to migrate the empty database.
        faults = Faults(context, plan.seed)
        wait_for("the first heartbeats", faults.recovered)
        tables = [context.spawn(table.play) for table in [Table(context, n, plan.seed) for n in range(plan.tables)]]
        wait_for("an immediate, a queued and a mailed move", lambda: _has_each_kind_of_move(journal))
        try:
            for number, name in enumerate(islice(_fault_order(plan), plan.faults), 1):
                print(f"{number:>4} of {plan.faults}, after {len(context.games)} games: {name}", flush=True)
                faults.inject(name)
        except LocalError as error:
            journal.note("error", text=str(error))
        context.closing.set()
        _let_games_end(site, tables, 4 * plan.turn_seconds)
        over.set()
        timer = threading.Timer(WAIT_SECONDS, (timed_out := threading.Event()).set)
        timer.start()
        stack.callback(timer.cancel)
        reader = Client([node.port for node in site.of("web")], 0, journal, timed_out)
        stack.callback(reader.close)
        return gather(site, journal, reader)


def _settings(plan: Plan, mail: MailServer) -> dict[str, str]:
    settings = {"PERUDO_EMAIL_URL": f"smtp://127.0.0.1:{mail.port}"}
    if plan.without:
        settings["DJANGO_SETTINGS_MODULE"] = "scripts.drills.weakened_settings"
        settings["PYTHONPATH"] = str(Path(__file__).parents[2])
        settings[weakened.VARIABLE] = plan.without
    return settings


def _has_each_kind_of_move(journal: Journal) -> bool:
    return {201, 202, "replied"} <= {note.get("status", note["kind"]) for note in journal.read()}


def _fault_order(plan: Plan) -> Iterator[str]:
    """Yield the kinds of fault in random order, each once before any is repeated."""
    rng = random.Random(plan.seed)
    while True:
        yield from rng.sample(plan.kinds, len(plan.kinds))


def _let_games_end(site: Site, tables: list[threading.Thread], max_idle_seconds: float) -> None:
    """Wait until all games have ended, or none has had a move for `max_idle_seconds`. Every game is finite."""
    turns, moved_at = None, time.monotonic()
    while any(table.is_alive() for table in tables) and time.monotonic() - moved_at < max_idle_seconds:
        time.sleep(0.5)
        if turns != (turns := site.rows("SELECT sum(turn) FROM games_game")):
            moved_at = time.monotonic()
