import uuid

import pytest

from tests.support.postfix import require_postfix
from tests.support.provider import Provider


@pytest.fixture(scope="package")
def provider():
    require_postfix()
    with Provider() as running:
        yield running


@pytest.fixture
def club(provider, monkeypatch):
    """A new mailbox, at a provider that this process trusts."""
    monkeypatch.setenv("SSL_CERT_FILE", provider.trust["SSL_CERT_FILE"])
    return provider.mailbox(f"club{uuid.uuid4().hex[:6]}")
