"""PERUDO_DATABASE_URL means what it means to psql."""

from contextlib import closing
from urllib.parse import quote

import psycopg
import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError, connection
from psycopg.conninfo import conninfo_to_dict

from perudo_api.common import environment
from perudo_api.common.data_folder import DataFolder
from perudo_api.common.database.base import DatabaseWrapper
from perudo_api.server import listener
from perudo_api.server.thread_pool import STALL_SECONDS
from tests.support.system import free_port


@pytest.fixture
def database(monkeypatch, tmp_path, settings):
    """Make Django's connection from a URL. `listen_parameters` then reads it too."""

    def make(url, listen_url=""):
        monkeypatch.setenv("PERUDO_DATABASE_URL", url)
        monkeypatch.setenv("PERUDO_DATABASE_LISTEN_URL", listen_url)
        config = environment.database(DataFolder(tmp_path)) | {"TIME_ZONE": None, "AUTOCOMMIT": True}
        monkeypatch.setitem(settings.DATABASES["default"], "LISTEN_URL", config["LISTEN_URL"])
        monkeypatch.setattr(listener, "connection", DatabaseWrapper(config))
        return listener.connection

    return make


@pytest.mark.parametrize(
    "url",
    [
        "postgres://ann:p%40ss%2F+1@db.example.org:6432/games?sslmode=require",
        "postgres://ann@%2Frun%2FPostgres%20SQL/games",
        "postgresql://ann@%2frun%2fpostgresql:5433/games",
        "postgres://ann@/games?host=/run/postgresql",
        "postgres://ann@[::1]:5433/games",
        "postgres://ann:p%40ss,1@db1.example.org:5433,db2.example.org:5434/games?target_session_attrs=primary",
        "postgres://ann@[::1]:5433,[::2],%2Frun%2Fpostgresql:5434/games?connect_timeout=20",
        "postgres://db1:5433,db2/games",
        "postgres://ann:a,b@db1/games?options=-c%20search_path%3Da,b",
        "postgres://ann@/games?host=db1,db2&port=5433,5434",
    ],
)
def test_it_is_read_as_libpq_reads_it(url, database):
    ours = database(url).get_connection_params()
    theirs = conninfo_to_dict(url)
    assert {name: str(ours[name]) for name in theirs} == theirs


@pytest.mark.parametrize(("hosts", "port"), [("db1,db2", None), ("db1,db2:5433", "5433")])
def test_hosts_share_a_port_unless_an_earlier_one_has_its_own(database, hosts, port):
    ours = database(f"postgres://{hosts}/games").get_connection_params()
    assert (ours["host"], ours.get("port")) == ("db1,db2", port)


@pytest.mark.parametrize("url", ["postgres://db1:1, db2:2/games", "postgres:///games?host=db1,db2"])
def test_several_hosts_are_searched_for_the_primary_before_the_heartbeat_is_late(database, url):
    ours = database(url).get_connection_params()
    assert (ours["host"], ours["target_session_attrs"]) == ("db1,db2", "read-write")
    assert ours["connect_timeout"] < STALL_SECONDS < 2 * ours["connect_timeout"]


@pytest.mark.parametrize("hosts", ["db1:x,db2:5432", "db1:5432,db2:99999", "[::1:5432,db2"])
def test_a_bad_host_in_a_list_is_refused(database, hosts):
    for urls in ([f"postgres://{hosts}/games"], ["postgres://db/games", f"postgres://{hosts}/games"]):
        with pytest.raises(ImproperlyConfigured, match="_URL has a bad host or port"):
            database(*urls)


@pytest.mark.parametrize(
    ("hosts", "listen_hosts", "expected"),
    [
        ("pool1:6432,pool2:6433", "db", ("db", None, "read-write")),
        ("pool:6432", "db1:5433,db2:5434", ("db1,db2", "5433,5434", "read-write")),
        ("pool:6432", "db:5433", ("db", "5433", None)),
    ],
)
def test_the_listen_url_has_hosts_of_its_own(database, hosts, listen_hosts, expected):
    database(f"postgres://{hosts}/games", f"postgres://{listen_hosts}/games")
    assert tuple(map(listener.listen_parameters().get, ("host", "port", "target_session_attrs"))) == expected


@pytest.fixture
def dead_host_first(db):
    ours = connection.settings_dict
    return f"postgres://perudo@127.0.0.1:{free_port()},{quote(ours['HOST'], safe='')}:5432/{ours['NAME']}"


def test_django_and_listen_pass_over_a_dead_host(database, dead_host_first):
    with closing(database(dead_host_first)) as ours, psycopg.connect(**listener.listen_parameters()) as listening:
        assert ours.run("SELECT 1", ()) == listening.execute("SELECT 1").fetchall() == [(1,)]


def test_a_host_that_takes_no_writes_is_left_and_not_chosen_again(database, dead_host_first):
    with closing(database(dead_host_first)) as ours:
        ours.run("SET default_transaction_read_only = on", ())
        with pytest.raises(OperationalError, match="read-only"):
            ours.run("DELETE FROM games_proberow", ())
        ours.close_if_unusable_or_obsolete()
        assert ours.connection is None
    with pytest.raises(OperationalError, match="session is read-only"):
        database(f"{dead_host_first}?options=-c%20default_transaction_read_only%3Don").ensure_connection()
