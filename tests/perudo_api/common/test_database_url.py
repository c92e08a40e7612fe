"""PERUDO_DATABASE_URL means what it means to psql."""

import pytest
from psycopg.conninfo import conninfo_to_dict

from perudo_api.common import environment
from perudo_api.common.data_folder import DataFolder
from perudo_api.common.database.base import DatabaseWrapper


@pytest.mark.parametrize(
    "url",
    [
        "postgres://ann:p%40ss%2F+1@db.example.org:6432/games?sslmode=require",
        "postgres://ann@%2Frun%2FPostgres%20SQL/games",
        "postgresql://ann@%2frun%2fpostgresql:5433/games",
        "postgres://ann@/games?host=/run/postgresql",
        "postgres://ann@[::1]:5433/games",
    ],
)
def test_it_is_read_as_libpq_reads_it(url, monkeypatch, tmp_path):
    monkeypatch.setenv("PERUDO_DATABASE_URL", url)
    ours = DatabaseWrapper(environment.database(DataFolder(tmp_path)) | {"TIME_ZONE": None}).get_connection_params()
    theirs = conninfo_to_dict(url)
    assert {name: str(ours[name]) for name in theirs} == theirs
