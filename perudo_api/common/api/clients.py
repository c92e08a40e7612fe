"""The client's address, for rate limits."""

from ipaddress import IPv6Address, ip_address, ip_network

from django.conf import settings
from django.http import HttpRequest


def client_network(request: HttpRequest) -> str:
    """Trust only the X-Forwarded-For entries that our own proxies wrote. An IPv6 client is identified by its /64."""
    hops = [*request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")[-20:], request.META.get("REMOTE_ADDR", "")]
    client = "unknown"
    for hop in reversed(hops):
        try:
            address = ip_address(hop.strip().partition("%")[0])
        except ValueError:
            break
        address = address.ipv4_mapped or address if isinstance(address, IPv6Address) else address
        client = str(ip_network((address, 64), strict=False) if address.version == 6 else address)
        if not any(address in network for network in settings.TRUSTED_PROXIES):
            break
    return client
