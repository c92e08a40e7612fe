import pytest

from tests.support.system import System
from tests.system.web.browser import Person, chromium


@pytest.fixture(scope="module")
def browser():
    """Module scope, because while Playwright's event loop runs, Django refuses to query."""
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def system(tmp_path_factory):
    with System(tmp_path_factory.mktemp("web") / "data", PERUDO_WEBHOOK_PRIVATE_HOSTS="127.0.0.1") as running:
        yield running
    assert "Traceback" not in running.output()


@pytest.fixture
def new_person(browser, system):
    """Opens a browser for a new user. The test fails if a page logs an error, or makes a request to another site."""
    people = []

    def create(url=system.url, **options):
        people.append(Person(browser, url, **options))
        return people[-1]

    yield create
    for person in people:
        person.context.close()
    assert [error for person in people for error in person.errors] == []
