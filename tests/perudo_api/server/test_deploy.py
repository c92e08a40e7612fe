"""The files in deploy/ agree with the server."""

import re
from ipaddress import ip_network

import yaml

from perudo_api.server.connections import IDLE_SECONDS
from tests.support.paths import ROOT

DEPLOY = ROOT / "deploy"


def test_caddy_stops_reusing_a_connection_before_the_server_closes_it():
    files = list(DEPLOY.rglob("*Caddyfile*"))
    assert files
    for file in files:
        [seconds] = re.findall(r"(?m)^\s*keepalive (\d+)s$", file.read_text())
        assert int(seconds) <= IDLE_SECONDS - 5, file


def test_the_compose_network_has_ipv6_and_its_proxy_is_trusted_on_both_versions():
    compose = yaml.safe_load((DEPLOY / "compose.yaml").read_text())
    network, services = compose["networks"]["default"], compose["services"]
    subnets = [each["subnet"] for each in network["ipam"]["config"]]
    assert (network["enable_ipv6"], [ip_network(subnet).version for subnet in subnets]) == (True, [4, 6])
    assert services["web-1"]["environment"]["PERUDO_TRUSTED_PROXIES"].split() == subnets
    assert services["smtp"]["command"][-1] == "::"
