import pytest
from django.core import signing
from django.db import connection, connections
from django.test import Client

from games.models import ProbeRow
from perudo_api.common.database.reading import run
from perudo_api.server import probe


def send():
    return Client().post(probe.PATH, headers={"X-Probe": signing.dumps("", salt=probe.PATH)})


def test_it_does_not_exist_for_strangers(db):
    assert [Client().post(probe.PATH, headers={"X-Probe": proof}).status_code for proof in ("", "a:b:c")] == [404, 404]
    assert not ProbeRow.objects.exists()


def test_each_probe_needs_new_disk_space_and_the_table_stays_small(transactional_db, monkeypatch):
    monkeypatch.setattr(probe, "_ROWS_BEFORE_TRUNCATING", 4)
    with connection.cursor() as cursor:
        cursor.execute("TRUNCATE games_proberow RESTART IDENTITY")
    pages = []
    for _ in range(5):
        assert send().status_code == 200
        pages += run("SELECT pg_relation_size('games_proberow') / 8192")[0]
    assert pages == [1, 2, 3, 0, 1]


@pytest.mark.parametrize(
    ("lock", "status"),
    [
        ("accounts_token", 424),
        ("games_bid IN SHARE MODE", 424),
        ("games_proberow, games_game IN ACCESS SHARE MODE", 200),  # As a backup does.
    ],
)
def test_it_fails_on_just_the_locks_that_would_block_a_move(transactional_db, monkeypatch, lock, status):
    monkeypatch.setattr(probe, "TIMEOUT_SECONDS", 0.1)
    monkeypatch.setattr(probe, "_ROWS_BEFORE_TRUNCATING", 1)
    other = connections.create_connection("default")
    try:
        other.cursor().execute(f"BEGIN; LOCK TABLE {lock}")
        assert send().status_code == status
    finally:
        other.close()


def test_readyz_is_503_while_the_local_probe_fails(db, settings, monkeypatch):
    monkeypatch.setattr(probe, "local_failure", False)
    [local] = probe.probes()
    with monkeypatch.context() as broken:
        broken.setattr(probe, "find_token", lambda text: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            local()
    assert Client().get("/readyz").status_code == 503
    local()
    assert Client().get("/readyz").status_code == 200
