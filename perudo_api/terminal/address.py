"""Where a server is."""

from dataclasses import dataclass
from http.client import HTTPConnection, HTTPSConnection
from urllib.parse import urlsplit

from perudo_api.terminal.decoding import printable
from perudo_api.terminal.errors import Trouble

DEFAULT_URL = "http://127.0.0.1:8000"
API_ROOT = "/api/v1"


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str
    port: int
    prefix: str

    @classmethod
    def read(cls, url: str) -> "Address":
        wrong = Trouble(f"'{printable(url)}' is not a server's URL. Give one such as {DEFAULT_URL}.")
        try:
            parts = urlsplit(url)
            port, host = parts.port, (parts.hostname or "").encode("idna").decode()
        except ValueError:
            raise wrong from None
        plain = url.isprintable() and " " not in url and parts.path.isascii()
        if parts.scheme not in ("http", "https") or not host or not plain:
            raise wrong
        if parts.username or parts.password:
            raise Trouble("Leave the name and password out of the URL, and sign in with --user NAME.")
        usual = 443 if parts.scheme == "https" else 80
        return cls(parts.scheme, host, usual if port is None else port, parts.path.rstrip("/").removesuffix(API_ROOT))

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        port = "" if (self.scheme, self.port) in (("http", 80), ("https", 443)) else f":{self.port}"
        return f"{self.scheme}://{host}{port}{self.prefix}"

    @property
    def is_local(self) -> bool:
        return self.host in ("127.0.0.1", "localhost", "::1")

    def target(self, path: str) -> str:
        return self.prefix + API_ROOT + path

    def connection(self, timeout: float) -> HTTPConnection:
        """It follows no redirect, so a token goes to this server alone."""
        kind = HTTPSConnection if self.scheme == "https" else HTTPConnection
        return kind(self.host, self.port, timeout=timeout)
