"""Protection against server-side request forgery (SSRF): a user's URL may only lead to public addresses."""

import socket
import ssl
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from http.client import HTTPException
from ipaddress import ip_address
from threading import Thread
from typing import TYPE_CHECKING

from perudo_api.outbox.errors import Refused, TryLater
from perudo_api.outbox.push.target import Address, Target, is_public, literal_address, plain_host

if TYPE_CHECKING:
    from perudo_api.outbox.push.client import Reply

Resolver = Callable[[str], Sequence[str]]

_NOT_PUBLIC = "The URL must lead to a public address."


def system_resolver(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


@dataclass(frozen=True)
class Guard:
    """`allowed_hosts` are names or addresses, without ports, that may be private and may use plain http."""

    allowed_hosts: frozenset[str] = frozenset()
    resolver: Resolver = system_resolver
    timeout: float = 5.0
    tls: ssl.SSLContext | None = None

    def check_url(self, url: str) -> None:
        """Raises ValueError, with a message for the user, if the URL is not allowed. Makes no DNS lookup."""
        self._target(url)

    def post(self, url: str, headers: Mapping[str, str], body: bytes) -> "Reply":
        """Returns the response, whatever its status. Raises Refused for a forbidden URL, TryLater for no response."""
        from perudo_api.outbox.push import client  # noqa: PLC0415 - Saves memory in processes that only check URLs.

        deadline = client.Deadline(self.timeout)
        try:
            target = self._target(url)
        except ValueError as error:
            raise Refused(str(error)) from None
        try:
            addresses = self._resolve(target.host, deadline.left())
            if not self._allows(target.host) and not all(map(is_public, addresses)):
                raise Refused(_NOT_PUBLIC)
            return client.post(target, addresses, headers, body, deadline=deadline, tls=self.tls)
        except TimeoutError as error:
            raise TryLater(f"No answer came within {self.timeout:g} seconds.") from error
        except socket.gaierror as error:
            raise TryLater("The host name was not found.") from error
        except ssl.SSLCertVerificationError as error:
            raise TryLater("The host's TLS certificate could not be verified.") from error
        except OSError as error:
            raise TryLater("The connection failed.") from error
        except HTTPException:
            raise TryLater("The answer was not valid HTTP, or was too long.") from None

    def _allows(self, host: str) -> bool:
        return host in map(plain_host, self.allowed_hosts)

    def _target(self, url: str) -> Target:
        target = Target.parse(url)
        if self._allows(target.host):
            return target
        if target.scheme != "https":
            raise ValueError("The URL must start with https://.")
        address = literal_address(target.host)
        if target.host.rpartition(".")[2] == "localhost" or (address is not None and not is_public(address)):
            raise ValueError(_NOT_PUBLIC)
        return target

    def _resolve(self, host: str, timeout: float) -> list[Address]:
        if (address := literal_address(host)) is not None:
            return [address]
        found: Future[list[Address]] = Future()

        def look_up() -> None:
            try:
                found.set_result([ip_address(text) for text in self.resolver(host)])
            except Exception as error:
                found.set_exception(error)

        # getaddrinfo takes no timeout, so it runs in a daemon thread that can be abandoned.
        Thread(target=look_up, name="push-resolver", daemon=True).start()
        if addresses := found.result(timeout):
            return addresses
        raise socket.gaierror(socket.EAI_NONAME, "The name has no address.")
