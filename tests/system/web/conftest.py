import pytest

from tests.system.web.browser import chromium


@pytest.fixture(scope="module")
def browser():
    """Module scope, because while Playwright's event loop runs, Django refuses to query."""
    with chromium() as running:
        yield running
