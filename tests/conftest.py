import gc
import os
import signal
from unittest import mock
from unittest.mock import patch

import pytest
import time_machine
from django.db import connection
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from perudo_api.cli.embedded.postgres import NAME, database
from perudo_api.common.data_folder import DataFolder
from perudo_api.common.service_log import ServiceLog
from perudo_api.outbox import email
from perudo_api.server import read_limit
from tests.support.client import Client, new_player
from tests.support.clock import START, Clock
from tests.support.database import empty_tables, is_parallel, template_folder
from tests.support.mail import MailPlayer
from tests.support.paths import ROOT
from tests.support.system import copy_migrated_database

hypothesis_settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")


def pytest_configure():
    """Handle SIGINT even if the suite was started with it ignored, as a shell starts a background job.

    An ignored signal is inherited and a handler is not, so this lets tests interrupt the processes that they start.
    """
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_itemcollected(item):
    if item.path.is_relative_to(ROOT / "tests" / "system"):
        item.add_marker(pytest.mark.system)


def pytest_collection_finish():
    """Keep the garbage collector from rescanning the imported modules and collected tests, and run it less often."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session")
def django_db_modify_db_settings(tmp_path_factory):
    """Start Postgres. pytest-django requests this fixture just before it creates the test database."""
    folder = DataFolder.chosen()
    if is_parallel():  # Migrate once for all workers.
        copy_migrated_database(template_folder(tmp_path_factory), folder.path)
        connection.settings_dict["TEST"]["TEMPLATE"] = NAME
    folder.prepare()
    with database(folder), patch.object(connection.ops, "sql_flush", empty_tables):
        yield


@pytest.fixture(autouse=True)
def no_earlier_reads():
    read_limit.counts.reset()


@pytest.fixture(autouse=True)
def no_earlier_mail_failure():
    email._server_log = ServiceLog("mail server")


@pytest.fixture
def data_folder(tmp_path):
    """An empty data folder for the commands that the test runs. Loading its settings changes the environment."""
    with mock.patch.dict(os.environ, PERUDO_DATA_DIR=str(tmp_path / "data")):
        (tmp_path / "data").mkdir()
        yield DataFolder.chosen()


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
