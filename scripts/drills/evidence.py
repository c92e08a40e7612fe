"""The input of the checks: the journal, the API's responses, the nodes' logs, and rows read from the database."""

import json
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from scripts.drills.client import Client
from scripts.drills.journal import Journal, Json
from scripts.drills.site import PERUDO, Site

# The logs are searched too, since a client that has timed out misses its 500, and no client sees a worker's errors.
_FAILURE = re.compile(r" ERROR (?:django\.request: Internal|(?:games|accounts|perudo_api|celery\.app\.trace)\b).*")
_NEXT_ENTRY = re.compile(r"\n(?=\d{4}-\d\d-\d\d )")
_EXCEPTION = re.compile(r"^[\w.]+: .*", re.MULTILINE)
_TABLES = {
    "games": "SELECT id::text, status, turn, seq, winner, encode(secret, 'hex') AS secret FROM games_game",
    "hands": """
        SELECT r.game_id::text AS game, r.number AS round, h.seat, h.dice, u.id::text AS user, u.email
        FROM games_hand h JOIN games_round r ON r.id = h.round_id
        JOIN games_seat s ON s.game_id = r.game_id AND s.number = h.seat LEFT JOIN accounts_user u ON u.id = s.user_id
    """,
    "moves": """
        SELECT id::text, game_id::text AS game, seat, source, turn, status, type, quantity, face,
               extract(epoch FROM received_at)::float8 AS received
        FROM games_storedmove
    """,
    "replies": """
        SELECT digest, turn, outcome FROM games_inboundmail JOIN games_replyaddress ON digest = reply_address_id
    """,
    "mails": """
        SELECT replace(id::text, '-', '') AS id, fate, extract(epoch FROM due_at - now())::float8 AS due_in
        FROM outbox_notification WHERE channel = 'mail'
    """,
}


@dataclass
class Evidence:
    journal: list[Json]
    games: list[Json]
    hands: list[Json]
    moves: list[Json]
    replies: list[Json]
    mails: list[Json]
    events: dict[str, list[Json]]  # This and the next two are keyed by game id.
    records: dict[str, Json]
    replays: dict[str, Json]
    logged: list[str]

    def noted(self, kind: str) -> list[Json]:
        return [entry for entry in self.journal if entry["kind"] == kind]

    def of_type(self, type_: str) -> list[Json]:
        return [event for events in self.events.values() for event in events if event["type"] == type_]


def moment(event: Json, field: str = "at") -> float:
    return datetime.fromisoformat(event[field]).timestamp()


def gather(site: Site, journal: Journal, reader: Client) -> Evidence:
    """The journal is read after the tables, so that it includes every request that wrote one of their rows."""
    tables = {name: site.rows(query) for name, query in _TABLES.items()}
    events = {game["id"]: _events(reader, game["id"]) for game in tables["games"]}
    finished = [game["id"] for game in tables["games"] if game["status"] == "finished"]
    records = {game: reader.call("GET", f"/games/{game}/record") for game in finished}
    logged = [node.name + line for node in site.nodes for line in _failures(node.log.read_text())]
    replays = _replay(site, records)
    return Evidence(journal.read(), **tables, events=events, records=records, replays=replays, logged=logged)


def _failures(log: str) -> Iterator[str]:
    """Yield the first line of each failure's entry, with the first exception in its traceback."""
    for entry in _NEXT_ENTRY.split(log):
        if failure := _FAILURE.search(entry):
            yield " ".join([failure[0], *_EXCEPTION.findall(entry)[:1]])


def _events(reader: Client, game: str) -> list[Json]:
    events: list[Json] = []
    while True:
        page = reader.call("GET", f"/games/{game}/events?after={events[-1]['seq'] if events else 0}&limit=100")
        events += page["results"]
        if len(page["results"]) < 100:
            break
    return events


def _replay(site: Site, records: dict[str, Json]) -> dict[str, Json]:
    """Run `perudo replay`, which validates each move and derives each die from the secret, without the database."""
    if not records:
        return {}
    folder = site.folder.path / "records"
    folder.mkdir()
    for game, record in records.items():
        (folder / game).write_text(json.dumps(record))
    done = subprocess.run([*PERUDO, "replay", "--json", *records], cwd=folder, capture_output=True, text=True)
    return dict(zip(records, map(json.loads, done.stdout.splitlines()), strict=True))
