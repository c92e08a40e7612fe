"""Parses a URL and classifies IP addresses as public or not.

A URL is parsed once, into a `Target`, so that the host that is checked is the host that is contacted.
"""

import re
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

Address = IPv4Address | IPv6Address

MAX_URL_LENGTH = 2000

# IPv4-mapped, NAT64, unique-local, link-local and multicast addresses all lie outside this block.
_GLOBAL_UNICAST = ip_network("2000::/3")

# Special-purpose ranges that `is_global` accepts in at least one supported version of Python.
_SPECIAL = (
    ip_network("168.63.129.16/32"),  # Azure's host agent, which only its own machines can reach
    ip_network("192.0.0.0/24"),  # protocol assignments
    ip_network("192.88.99.0/24"),  # 6to4 relays
    ip_network("224.0.0.0/4"),  # multicast
    ip_network("2001::/23"),  # protocol assignments, Teredo among them
    ip_network("2002::/16"),  # 6to4
    ip_network("3fff::/20"),  # documentation
)

_DEFAULT_PORTS = {"http": 80, "https": 443}
_VISIBLE_ASCII = re.compile(r"[!-~]+")
_LABEL = re.compile(r"[a-z0-9_-]{1,63}")
# Resolvers read 127.1, 2130706433 and 0x7f000001 as addresses.
_NUMBER = re.compile(r"[0-9]+|0x[0-9a-f]*")


def is_public(address: Address) -> bool:
    """Whether it is an ordinary internet host's address. An IPv6 address that embeds an IPv4 address never counts."""
    if isinstance(address, IPv6Address) and (address.scope_id or address not in _GLOBAL_UNICAST):
        return False
    return address.is_global and not any(address in network for network in _SPECIAL)


def plain_host(host: str) -> str:
    """Normalises a host for comparison."""
    return host.lower().strip("[]").removesuffix(".")


def literal_address(host: str) -> Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None


@dataclass(frozen=True)
class Target:
    scheme: str
    host: str
    port: int
    path: str

    @classmethod
    def parse(cls, url: str) -> "Target":
        """Raises ValueError with a message for the user."""
        if len(url) > MAX_URL_LENGTH:
            raise ValueError(f"The URL may have at most {MAX_URL_LENGTH:,} characters.")
        if not _VISIBLE_ASCII.fullmatch(url) or "\\" in url:
            raise ValueError("The URL must be written in ASCII, without spaces or backslashes.")
        try:
            parts = urlsplit(url)
            port = parts.port
        except ValueError:
            raise ValueError("The URL's host or port is not valid.") from None
        if parts.scheme not in _DEFAULT_PORTS:
            raise ValueError("The URL must start with https://.")
        if "@" in parts.netloc:
            raise ValueError("The URL may not hold a user name or password.")
        host = plain_host(parts.hostname or "")
        if port == 0 or not _is_host(host):
            raise ValueError("The URL's host or port is not valid.")
        path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
        return cls(parts.scheme, host, port or _DEFAULT_PORTS[parts.scheme], path)

    @property
    def authority(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == _DEFAULT_PORTS[self.scheme] else f"{host}:{self.port}"

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.authority}"


def _is_host(host: str) -> bool:
    if literal_address(host) is not None:
        return True
    labels = host.split(".")
    return len(host) <= 253 and all(map(_LABEL.fullmatch, labels)) and not _NUMBER.fullmatch(labels[-1])
