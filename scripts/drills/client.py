"""A client that follows the API guide: when it gets no response, it retries the request on the next web node."""

import json
import ssl
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import suppress

import httpx

from scripts.drills.journal import Journal, Json

TIMEOUT_SECONDS = 3
_NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # The default loads every CA certificate, for each client.


class Abandoned(Exception):
    """The drill is over, and this client was still waiting."""


class Client:
    def __init__(self, ports: list[int], first: int, journal: Journal, over: threading.Event) -> None:
        self._ports, self._node, self._journal, self._over = ports, first, journal, over
        self._http = httpx.Client(trust_env=False, verify=_NO_TLS, timeout=TIMEOUT_SECONDS)

    def sign_up(self, **fields: str) -> "Client":
        made = self.once("POST", "/accounts", fields or {"kind": "guest"}, timeout=120).raise_for_status()
        self._http.headers["Authorization"] = f"Bearer {made.json()['token']}"
        return self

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
        if answer.status_code == 500:
            self._journal.note("error", text=f"{method} {path} got a 500.")
        return answer

    def retry(
        self, method: str, path: str, body: Json | None = None, *, queued: bool = False, elsewhere: bool = False
    ) -> tuple[httpx.Response, int]:
        """Retry after a network error, a 5xx or `key_in_use`. Return the response, and the number of tries."""
        headers = {"Idempotency-Key": str(uuid.uuid4()), **({"Prefer": "respond-async"} if queued else {})}
        node, tries = self._node + elsewhere, 0
        while not self._over.is_set():
            tries += 1
            with suppress(httpx.TransportError):
                answer = self.once(method, path, body, headers, node=node)
                if answer.status_code < 500 and b'"key_in_use"' not in answer.content:
                    self._node = node
                    return answer, tries
            node += 1
            time.sleep(0.2)
        raise Abandoned

    def call(self, method: str, path: str, body: Json | None = None) -> Json:
        found: Json = self.retry(method, path, body)[0].raise_for_status().json()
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
                for frame in _frames(stream) if stream.status_code == 200 else ():
                    last = frame.get("id", last)
                    if "data" in frame:
                        yield json.loads(frame["data"])
            node += 1
            time.sleep(0.1)
        raise Abandoned

    def _url(self, node: int, path: str) -> str:
        return f"http://127.0.0.1:{self._ports[node % len(self._ports)]}/api/v1{path}"


def _frames(stream: httpx.Response) -> Iterator[dict[str, str]]:
    frame: dict[str, str] = {}
    for line in stream.iter_lines():
        if line:
            name, _, value = line.partition(": ")
            frame[name] = value
        else:
            yield frame
            frame = {}
