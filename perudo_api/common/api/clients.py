"""The client's network, for limits on requests and connections: an IPv4 address, or an IPv6 /64."""

from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from django.conf import settings
from django.http import HttpRequest


def client_network(request: HttpRequest) -> str:
    """Trust only the X-Forwarded-For entries that our own proxies wrote."""
    hops = [*request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")[-20:], request.META.get("REMOTE_ADDR", "")]
    client = "unknown"
    for hop in reversed(hops):
        host = hop.strip().partition("%")[0]
        try:
            client = network_of(host)
        except ValueError:
            break
        if not is_trusted_proxy(host):
            break
    return client


@lru_cache(maxsize=1024)
def network_of(host: str) -> str:
    address = _address(host)
    return str(ip_network((address, 64), strict=False) if address.version == 6 else address)


def is_trusted_proxy(host: str) -> bool:
    return any(_address(host) in network for network in settings.TRUSTED_PROXIES)


@lru_cache(maxsize=1024)
def _address(host: str) -> IPv4Address | IPv6Address:
    address = ip_address(host)
    return address.ipv4_mapped or address if isinstance(address, IPv6Address) else address
