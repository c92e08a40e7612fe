"""A client that follows the API guide: when it gets no response, it retries the request on the next web node."""

import json
import ssl
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import httpx

from scripts.drills.journal import Journal, Json

TIMEOUT_SECONDS = 3
_SIGN_UP_SECONDS = 120
_NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # The default loads every CA certificate, for each client.


class Abandoned(Exception):
    """The drill is over, and this client was still waiting."""


class Client:
    """Everything that it receives goes into the journal, as a note of the kind `got`."""

    def __init__(
        self, ports: list[int], first: int, journal: Journal, over: threading.Event, *, keep_alive: bool = True
    ) -> None:
        self._ports, self._node, self._journal, self._over = ports, first, journal, over
        headers = {} if keep_alive else {"Connection": "close"}
        self._http = httpx.Client(trust_env=False, verify=_NO_TLS, timeout=TIMEOUT_SECONDS, headers=headers)
        self.user, self.pause_seconds = "", 0.2

    def sign_up(self, **fields: str) -> "Client":
        deadline = time.monotonic() + _SIGN_UP_SECONDS
        sign_up = partial(self.once, "POST", "/accounts", fields or {"kind": "guest"}, timeout=_SIGN_UP_SECONDS)
        while (made := sign_up()).status_code == 503 and time.monotonic() < deadline:
            time.sleep(self.pause_seconds)
        self._http.headers["Authorization"] = f"Bearer {made.raise_for_status().json()['token']}"
        self.user = made.json()["id"]
        return self

    def readiness(self) -> int | None:
        with suppress(httpx.TransportError):
            return self._http.get(httpx.URL(self._url(self._node, "")).join("/readyz")).status_code
        return None

    def close(self) -> None:
        self._http.close()

    def once(
        self,
        method: str,
        path: str,
        body: Json | None = None,
        headers: dict[str, str] | None = None,
        *,
        node: int | None = None,
        timeout: float = TIMEOUT_SECONDS,
    ) -> httpx.Response:
        url = self._url(self._node if node is None else node, path)
        answer = self._http.request(method, url, json=body, headers=headers, timeout=timeout)
        self._note_response(answer, answer.text)
        if answer.status_code == 500:
            self._journal.note("error", text=f"{method} {path} got a 500.")
        return answer

    def retry(
        self,
        method: str,
        path: str,
        body: Json | None = None,
        *,
        queued: bool = False,
        elsewhere: bool = False,
        tries: list[Json] | None = None,
    ) -> httpx.Response:
        """Retry after a network error, a 5xx or `key_in_use`. The times and status of each try are added to `tries`."""
        headers = {"Idempotency-Key": str(uuid.uuid4()), **({"Prefer": "respond-async"} if queued else {})}
        node = self._node + elsewhere
        while not self._over.is_set():
            began, answer = time.time(), None
            with suppress(httpx.TransportError):
                try:
                    answer = self.once(method, path, body, headers, node=node)
                except httpx.ConnectError:  # A load balancer passes a refused connection to the next server at once.
                    node += 1
                    answer = self.once(method, path, body, headers, node=node)
            if tries is not None:
                tries.append({"began": began, "ended": time.time(), "status": answer and answer.status_code})
            if answer and answer.status_code < 500 and b'"key_in_use"' not in answer.content:
                self._node = node
                return answer
            node += 1
            time.sleep(self.pause_seconds)
        raise Abandoned

    def call(self, method: str, path: str, body: Json | None = None) -> Json:
        found: Json = self.retry(method, path, body).raise_for_status().json()
        return found

    def follow(self, game: str, node: int) -> Iterator[Json]:
        """Yield a game's stream frames until the drill ends. After a disconnect or timeout, resume on the next node."""
        last = "0"
        while not self._over.is_set():
            url = self._url(node, f"/games/{game}/stream")
            with (
                suppress(httpx.TransportError),
                self._http.stream("GET", url, headers={"Last-Event-ID": last}) as stream,
            ):
                self._note_response(stream, "" if stream.status_code == 200 else stream.read().decode())
                for frame in self._frames(stream) if stream.status_code == 200 else ():
                    last = frame.get("id", last)
                    if "data" in frame:
                        yield json.loads(frame["data"])
            node += 1
            time.sleep(0.1)
        raise Abandoned

    def _url(self, node: int, path: str) -> str:
        return f"http://127.0.0.1:{self._ports[node % len(self._ports)]}/api/v1{path}"

    def _note_response(self, answer: httpx.Response, body: str) -> None:
        headers = "\n".join(f"{name}: {value}" for name, value in answer.headers.multi_items())
        self._journal.note("got", via="response", to=self.user, about=answer.url.path, parts=[headers, body])

    def _frames(self, stream: httpx.Response) -> Iterator[dict[str, str]]:
        fields: list[tuple[str, str]] = []
        for line in stream.iter_lines():
            if line:
                name, _, value = line.partition(": ")
                fields.append((name, value))
            else:
                parts = [value if name == "data" else f"{name}: {value}" for name, value in fields]
                self._journal.note("got", via="frame", to=self.user, about=stream.url.path, parts=parts)
                yield dict(fields)
                fields = []
