import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection

from tests.races.interleaving import Interleaver


@pytest.fixture
def at_once(transactional_db):
    """Run each function on its own thread and database connection, all released at the same moment."""

    def run(*functions):
        barrier = threading.Barrier(len(functions), timeout=60)

        def contender(function):
            try:
                connection.ensure_connection()
                barrier.wait()
                return function()
            finally:
                connection.close()

        with ThreadPoolExecutor(len(functions)) as pool:
            return list(pool.map(contender, functions))

    return run


@pytest.fixture
def interleaver(transactional_db):
    with closing(Interleaver()) as interleaver:
        yield interleaver
