"""The probe: a request that takes the path of a player's move. Clocks run only while it succeeds."""

import http.client
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from urllib.parse import urlsplit

from django.conf import settings
from django.core import signing
from django.db import DatabaseError, InterfaceError, connection, transaction
from django.http import Http404, HttpRequest, HttpResponse

from accounts.tokens import find_token
from perudo_api.common.database.reading import run
from perudo_api.common.database.transactions import SET_IDLE_TIMEOUT, idle_timeout, is_database_failure
from perudo_api.common.problems import Problem
from perudo_api.common.service_log import database_log

PATH = "/readyz/probe"
TIMEOUT_SECONDS = 2
_LOCK_WAIT = "1500ms"  # Under that timeout, so that the log can name a lock as the cause.
_ROWS_BEFORE_TRUNCATING = 128  # Each takes a page of 8 KB.
_TABLES_OF_A_MOVE = (
    "accounts_ratecounter, games_game, games_seat, games_round, games_hand, games_bid, games_event, games_storedmove, "
    "games_tally, outbox_notification"
)

local_failure = False  # Whether this process's last probe of its own address failed. /readyz reports it.


class ProbeFailed(Exception):
    pass


def probes() -> list[Callable[[], None]]:
    """Return what a web process's heartbeat runs."""
    return [_probe_locally, *([partial(_send, settings.PROBE_URL)] if settings.PROBE_URL else [])]


def _probe_locally() -> None:
    """/readyz depends on this one alone: a proxy that waits for /readyz would never let the public probe through."""
    global local_failure
    try:
        if settings.LISTENING_URL:
            _send(settings.LISTENING_URL)
        else:  # Started by a server that is not ours, so the address is unknown.
            _write_as_a_move_does()
    except Exception:
        local_failure = True
        raise
    local_failure = False


def _send(url: str) -> None:
    parts = urlsplit(url)
    kind = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
    proof = signing.dumps("", salt=PATH)
    try:
        with closing(kind(parts.netloc, timeout=TIMEOUT_SECONDS)) as client:
            client.request("POST", parts.path + PATH, headers={"X-Probe": proof, "Connection": "close"})
            response = client.getresponse()
            status, body = response.status, response.read(200).decode(errors="replace")
    except (OSError, http.client.HTTPException) as error:
        raise ProbeFailed(f"The probe of {url} got no response: {error}") from None
    if body != proof:  # A proxy's own page can have any status.
        raise ProbeFailed(f"The probe of {url} got {status}. {body if status == 424 else ''}")


def probe(request: HttpRequest) -> HttpResponse:
    """The view. It does not exist for anyone without the server's secret key."""
    try:
        signing.loads(proof := request.headers.get("X-Probe", ""), salt=PATH, max_age=60)
    except signing.BadSignature:
        raise Http404 from None
    try:
        _write_as_a_move_does()
    except (DatabaseError, InterfaceError) as error:  # Not a 5xx, which Django would log twice a second.
        if is_database_failure(error):
            database_log.failed(error)
        return HttpResponse(str(error).partition("\n")[0], status=424, content_type="text/plain")
    return HttpResponse(proof, content_type="text/plain")


def _write_as_a_move_does() -> None:
    with transaction.atomic(), connection.cursor() as cursor:
        run(f"SELECT {SET_IDLE_TIMEOUT}, set_config('lock_timeout', %s, true)", idle_timeout(), _LOCK_WAIT)
        with suppress(Problem):  # No token is empty, but looking one up reads the same tables.
            find_token("")
        cursor.execute(f"LOCK TABLE {_TABLES_OF_A_MOVE} IN ROW EXCLUSIVE MODE")
        [(number,)] = run("INSERT INTO games_proberow (padding) VALUES (repeat('.', 500)) RETURNING id")
    if number % _ROWS_BEFORE_TRUNCATING == 0:
        # NOWAIT, because a backup reads the table for as long as it runs, and later probes would queue behind this.
        with suppress(DatabaseError), transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("LOCK TABLE games_proberow NOWAIT; TRUNCATE games_proberow")
