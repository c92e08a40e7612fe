"""Telling systemd that the server is up, for a unit with `Type=notify`."""

import os
import socket
from contextlib import suppress


class ServiceManager:
    def __init__(self) -> None:
        """Make it before any child starts. A Postgres that inherits the variable would report its own readiness."""
        self._address = os.environ.pop("NOTIFY_SOCKET", "")

    def report_ready(self) -> None:
        if self._address:
            abstract = self._address.startswith("@")
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as connection:
                connection.sendto(b"READY=1", "\0" + self._address[1:] if abstract else self._address)
