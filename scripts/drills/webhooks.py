"""The players' webhook receiver. The path of a webhook is `/SPEED/USER/NUMBER`."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from scripts.drills.journal import Journal

_SLOW_SECONDS = 2.7  # Within the time that an endpoint has to answer, so that no delivery fails.


class Receiver(ThreadingHTTPServer):
    def __init__(self, journal: Journal) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.journal, self.closing = journal, threading.Event()
        self.reached: set[str] = set()  # Users.
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def url(self, user: str, number: int, *, slow: bool) -> str:
        return f"http://127.0.0.1:{self.server_port}/{'slow' if slow else 'prompt'}/{user}/{number}"

    def server_close(self) -> None:
        self.closing.set()
        self.shutdown()
        super().server_close()


class _Handler(BaseHTTPRequestHandler):
    server: Receiver

    def do_POST(self) -> None:
        _, speed, user, _ = self.path.split("/")
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.journal.note("got", via="webhook", to=user, about="", parts=[str(self.headers), body])
        self.server.reached.add(user)
        if speed == "slow":
            self.server.closing.wait(_SLOW_SECONDS)
        with suppress(OSError):
            self.send_response(204)
            self.end_headers()

    def log_message(self, *_: Any) -> None:
        pass
