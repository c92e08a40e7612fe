"""Which IP addresses belong to the public internet."""

from ipaddress import IPv4Address, IPv6Address, ip_network

Address = IPv4Address | IPv6Address

# IPv4-mapped, NAT64, unique-local, link-local and multicast addresses all lie outside this block.
_GLOBAL_UNICAST = ip_network("2000::/3")

# What `is_global` lets through in at least one supported version of Python.
_SPECIAL = (
    ip_network("168.63.129.16/32"),  # Azure's host agent, which only its own machines can reach
    ip_network("192.0.0.0/24"),  # protocol assignments
    ip_network("192.88.99.0/24"),  # 6to4 relays
    ip_network("224.0.0.0/4"),  # multicast
    ip_network("2001::/23"),  # protocol assignments, Teredo among them
    ip_network("2002::/16"),  # 6to4
    ip_network("3fff::/20"),  # documentation
)


def is_public(address: Address) -> bool:
    """Whether it is an ordinary host's address. An IPv6 form of an IPv4 address never is, whatever it wraps."""
    if isinstance(address, IPv6Address) and (address.scope_id or address not in _GLOBAL_UNICAST):
        return False
    return address.is_global and not any(address in network for network in _SPECIAL)
