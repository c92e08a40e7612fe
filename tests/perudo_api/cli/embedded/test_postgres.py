"""The options with which the embedded Postgres is started."""

import pytest

from perudo_api.cli.embedded.postgres import Postgres
from perudo_api.common.data_folder import DataFolder
from perudo_api.server import thread_pool


@pytest.mark.parametrize("web_processes", [1, 4, 8, 64])
def test_it_accepts_every_connection_that_the_server_can_open(web_processes, monkeypatch, tmp_path):
    monkeypatch.setenv("PERUDO_WEB_WORKERS", str(web_processes))
    options = dict(option.split("=") for option in Postgres(DataFolder(tmp_path)).command[1:])
    threads = sum(count for name, count in vars(thread_pool).items() if name.endswith("THREADS"))
    heartbeat_and_listener, other_processes, reserved = 2, 17, 3
    needed = web_processes * (threads + heartbeat_and_listener) + other_processes + reserved
    assert int(options.get("--max_connections", 100)) >= needed
