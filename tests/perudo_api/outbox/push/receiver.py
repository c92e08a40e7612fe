"""An HTTP server on loopback that records what is posted to it."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from threading import Thread


@dataclass
class Request:
    path: str
    headers: dict  # with names in lower case
    body: bytes

    def json(self):
        return json.loads(self.body)


@dataclass
class Answer:
    status: int = 200
    headers: dict = field(default_factory=dict)
    body: bytes = b""

    def chunks(self):
        headers = {"Content-Length": len(self.body), "Connection": "close", **self.headers}
        lines = [f"HTTP/1.1 {self.status} Answer", *(f"{name}: {value}" for name, value in headers.items())]
        yield "\r\n".join([*lines, "", ""]).encode() + self.body


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        receiver = self.server.receiver
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        receiver.requests.append(request)
        answer = receiver.respond(request)
        for chunk in answer.chunks() if isinstance(answer, Answer) else answer:
            self.wfile.write(chunk)


class _Server(ThreadingTCPServer):
    daemon_threads = True

    def finish_request(self, sock, address):
        self.receiver.connections += 1
        # Clients disconnect on purpose in these tests.
        with suppress(OSError):
            if self.receiver.tls:
                sock = self.receiver.tls.wrap_socket(sock, server_side=True)
            with sock:
                super().finish_request(sock, address)


class Receiver:
    """A context manager. It uses up `answers` (each an Answer, or an iterable of raw bytes), then answers `status`."""

    def __init__(self, status=200, tls=None):
        self.status = status
        self.tls = tls
        self.answers = []
        self.requests = []
        self.connections = 0
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.receiver = self
        self.port = self._server.server_address[1]
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"

    def respond(self, request):
        return self.answers.pop(0) if self.answers else Answer(self.status)

    def __enter__(self):
        Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *failure):
        self._server.shutdown()
        self._server.server_close()
