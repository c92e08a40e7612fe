"""A network link between Postgres and everything else, each in a namespace that has no other way out.

The link is a veth pair. During a fault the packets are routed through two TUN devices instead, between which a thread
passes them on late, or not at all. That works on kernels without netem, and affects open connections too.
"""

import fcntl
import os
import select
import struct
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from scripts.drills import namespaces
from scripts.drills.namespaces import command

NEAR, FAR = "192.0.2.1", "192.0.2.2"  # The nodes' address, and Postgres's.

_TUN = Path("/dev/net/tun")
_TUNSETIFF, _IFF_TUN, _IFF_NO_PI = 0x400454CA, 0x0001, 0x1000


def lacking() -> str | None:
    return namespaces.lacking("--net", "ip") or (None if _TUN.exists() else f"there is no {_TUN}")


class Link:
    """The calling thread enters the near namespace for good."""

    def __init__(self) -> None:
        self._far, self._near = _new_namespace(), _new_namespace()
        command("ip", "link", "add", "link0", "type", "veth", "peer", "name", "link0", "netns", _path(self._far))
        _configure(NEAR)
        with self.far_side():
            _configure(FAR)

    @contextmanager
    def far_side(self) -> Iterator[None]:
        """Processes that are started in this block run in Postgres's namespace."""
        try:
            namespaces.enter(self._far)
            yield
        finally:
            namespaces.enter(self._near)

    @contextmanager
    def delayed(self, seconds: float) -> Iterator[None]:
        """Delay each packet, in both directions. Those that are still held at the end are lost."""
        with ExitStack() as stack:
            near = stack.enter_context(_diverted(NEAR, FAR))
            with self.far_side():
                far = stack.enter_context(_diverted(FAR, NEAR))
            over = threading.Event()
            relay = threading.Thread(target=_relay, args=({near: far, far: near}, seconds, over), daemon=True)
            relay.start()
            stack.callback(relay.join)
            stack.callback(over.set)
            yield


def _new_namespace() -> int:
    namespaces.unshare(namespaces.NETWORK)
    command("ip", "link", "set", "lo", "up")
    return os.open("/proc/thread-self/ns/net", os.O_RDONLY)


def _path(descriptor: int) -> str:
    return f"/proc/{os.getpid()}/fd/{descriptor}"


def _configure(address: str) -> None:
    command("ip", "address", "add", f"{address}/30", "dev", "link0")
    command("ip", "link", "set", "link0", "up")


@contextmanager
def _diverted(source: str, destination: str) -> Iterator[int]:
    """Yield a descriptor that reads the packets for `destination`. Closing it removes the device and its route."""
    with _TUN.open("r+b", buffering=0) as device:
        fcntl.ioctl(device, _TUNSETIFF, struct.pack("16sH22x", b"slow0", _IFF_TUN | _IFF_NO_PI))
        command("ip", "link", "set", "slow0", "up")
        command("ip", "route", "add", destination, "dev", "slow0", "src", source)
        yield device.fileno()


def _relay(other_end: dict[int, int], delay: float, over: threading.Event) -> None:
    held: deque[tuple[float, int, bytes]] = deque()
    while not over.is_set():
        for end in select.select(list(other_end), [], [], 0.01)[0]:
            held.append((time.monotonic() + delay, other_end[end], os.read(end, 2**16)))
        while held and held[0][0] <= time.monotonic():
            os.write(*held.popleft()[1:])
