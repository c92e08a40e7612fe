"""A `rediss://` broker's certificate is verified, unless the URL says otherwise."""

import subprocess

import pytest
import trustme
from celery import Celery
from django.core.exceptions import ImproperlyConfigured
from kombu.exceptions import OperationalError

from perudo_api.cli.embedded.binaries import find_broker
from perudo_api.common import environment
from perudo_api.common.data_folder import DataFolder
from tests.support.system import eventually, free_port


@pytest.fixture(scope="module")
def broker(tmp_path_factory):
    """Its certificate is from a private authority, and names `localhost` alone."""
    folder, port, authority = tmp_path_factory.mktemp("broker"), free_port(), trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(folder / "own.pem")
    options = f"--bind 127.0.0.1 --port 0 --tls-port {port} --tls-auth-clients no --logfile log"
    options += " --tls-cert-file own.pem --tls-key-file own.pem"
    (folder / "log").touch()
    with subprocess.Popen([find_broker(), *options.split()], cwd=folder) as server:
        try:
            eventually(lambda: "Ready to accept" in (folder / "log").read_text())
            yield {"port": port, "ca": folder / "ca.pem"}
        finally:
            server.kill()


@pytest.fixture
def ping(broker, monkeypatch, tmp_path):
    def ping(url):
        monkeypatch.setenv("PERUDO_BROKER_URL", url.format(**broker))
        app = Celery(broker=environment.broker_url(DataFolder(tmp_path)), fixups=[], set_as_current=False)
        with app.connection_for_write(transport_options={"max_retries": 0}) as connection:
            return connection.default_channel.client.ping()

    return ping


@pytest.mark.parametrize(
    "url",
    [
        "rediss://localhost:{port}/0?ssl_ca_certs={ca}",
        "rediss://127.0.0.1:{port}/0?ssl_ca_certs={ca}&ssl_check_hostname=false",
        "rediss://127.0.0.1:{port}/0?ssl_cert_reqs=none",
        "rediss://127.0.0.1:{port}?ssl_cert_reqs=CERT_NONE",
    ],
)
def test_a_broker_is_trusted_as_the_url_says(ping, url):
    assert ping(url)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("rediss://localhost:{port}/0", "unable to get local issuer certificate"),
        ("REDISS://localhost:{port}", "unable to get local issuer certificate"),
        ("rediss://localhost:{port}/0;rediss://localhost:{port}/1", "unable to get local issuer certificate"),
        ("rediss://127.0.0.1:{port}/0?ssl_ca_certs={ca}", "IP address mismatch"),
    ],
)
def test_any_other_is_refused(ping, url, cause):
    with pytest.raises(OperationalError, match=cause):
        ping(url)


def test_a_misspelt_check_is_refused(ping):
    with pytest.raises(ImproperlyConfigured, match="ssl_cert_reqs must be required or none, not 'off'"):
        ping("rediss://localhost:{port}/0?ssl_cert_reqs=off")
