"""Accepting SMTP connections, and refusing a flood before any object is made for it.

Setting up a session takes about a millisecond. At that pace a flood overflows the kernel's queue, and other senders'
connections are dropped with it.
"""

import asyncio
import logging
import socket
from collections.abc import Callable
from contextlib import suppress
from itertools import count

from perudo_api.common.api.clients import network_of

logger = logging.getLogger(__name__)

Protocol = Callable[[], asyncio.Protocol]
Admits = Callable[[str], bool]

_BACKLOG = 4096
_REFUSAL = b"421 4.3.2 Too many connections. Please try again.\r\n"


def start_accepting(server: asyncio.Server, protocol: Protocol, admits: Admits) -> asyncio.Future[list[None]]:
    """Accept on a server that is not serving, until cancelled. `admits` is given each new connection's network."""
    sockets = [bound.dup() for bound in server.sockets]
    for listening in sockets:
        listening.listen(_BACKLOG)
    return asyncio.gather(*(_accept(listening, protocol, admits) for listening in sockets))


async def _accept(listening: socket.socket, protocol: Protocol, admits: Admits) -> None:
    loop = asyncio.get_running_loop()
    with listening:
        for number in count():
            try:
                connection, peer = await loop.sock_accept(listening)
            except OSError as error:
                logger.warning("An SMTP connection could not be accepted: %s", error)
                await asyncio.sleep(0.1)
                continue
            with suppress(OSError):
                if admits(network_of(peer[0])):
                    await loop.connect_accepted_socket(protocol, connection)
                else:
                    with connection:
                        connection.send(_REFUSAL)
            if number % 100 == 0:
                await asyncio.sleep(0)  # `sock_accept` does not yield while connections are queued.
