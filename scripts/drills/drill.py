"""One drill, from an empty folder to the evidence."""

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
from scripts.drills.players import Room, Table
from scripts.drills.post import Post
from scripts.drills.site import PATIENCE_SECONDS, Site, start, wait_for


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
    post = Post(journal, over)
    site = Site(path, copies=plan.copies, pooler=plan.pooler, **_settings(plan, post))
    room = Room(site, post, journal, plan.turn_seconds, over)
    with ExitStack() as stack:
        post.server.start()
        stack.callback(post.server.stop)
        stack.callback(site.stop)
        stack.callback(room.close)
        site.start_services()
        start(*site.nodes)  # All at once, on an empty database.
        faults = Faults(room, plan.seed)
        wait_for("the first heartbeats", faults.recovered)
        tables = [room.spawn(table.play) for table in [Table(room, n, plan.seed) for n in range(plan.tables)]]
        wait_for("a move by each way", lambda: _all_ways_work(journal))
        try:
            for number, name in enumerate(islice(_deck(plan), plan.faults), 1):
                print(f"{number:>4} of {plan.faults}, after {len(room.games)} games: {name}", flush=True)
                faults.inflict(name)
        except LocalError as error:
            journal.note("error", text=str(error))
        room.closing.set()
        _let_games_end(site, tables, 4 * plan.turn_seconds)
        over.set()
        patience = threading.Timer(PATIENCE_SECONDS, (tired := threading.Event()).set)
        patience.start()
        stack.callback(patience.cancel)
        reader = Client([node.port for node in site.of("web")], 0, journal, tired)
        stack.callback(reader.close)
        return gather(site, journal, reader)


def _settings(plan: Plan, post: Post) -> dict[str, str]:
    settings = {"PERUDO_EMAIL_URL": f"smtp://127.0.0.1:{post.port}"}
    if plan.without:
        settings["DJANGO_SETTINGS_MODULE"] = "scripts.drills.weakened_settings"
        settings["PYTHONPATH"] = str(Path(__file__).parents[2])
        settings[weakened.VARIABLE] = plan.without
    return settings


def _all_ways_work(journal: Journal) -> bool:
    return {201, 202, "replied"} <= {note.get("status", note["kind"]) for note in journal.read()}


def _deck(plan: Plan) -> Iterator[str]:
    """Every kind comes once before any comes again."""
    chance = random.Random(plan.seed)
    while True:
        yield from chance.sample(plan.kinds, len(plan.kinds))


def _let_games_end(site: Site, tables: list[threading.Thread], longest_lull: float) -> None:
    """Wait while any game moves. Each has an end, so this has one too."""
    turns, moved_at = None, time.monotonic()
    while any(table.is_alive() for table in tables) and time.monotonic() - moved_at < longest_lull:
        time.sleep(0.5)
        if turns != (turns := site.rows("SELECT sum(turn) FROM games_game")):
            moved_at = time.monotonic()
