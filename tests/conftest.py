import pytest
import time_machine
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from perudo_api.cli.embedded.postgres import database
from perudo_api.common.data_folder import DataFolder
from tests.support.client import Client, new_player
from tests.support.clock import START, Clock
from tests.support.mail import MailPlayer

hypothesis_settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """pytest-django asks for this before it makes the test database, which is the moment to start Postgres."""
    folder = DataFolder.chosen()
    folder.prepare()
    with database(folder):
        yield


@pytest.fixture
def ann(db):
    return new_player("ann")


@pytest.fixture
def bo(db):
    return new_player("bo")


@pytest.fixture
def cy(db):
    return new_player("cy")


@pytest.fixture
def dee(clock, mailoutbox):
    """A player with a verified address."""
    return MailPlayer("dee", clock, mailoutbox)


@pytest.fixture
def eve(clock, mailoutbox):
    return MailPlayer("eve", clock, mailoutbox)


@pytest.fixture
def anyone(db):
    return Client()


@pytest.fixture
def clock(db):
    with time_machine.travel(START, tick=False) as traveller:
        yield Clock(traveller)
