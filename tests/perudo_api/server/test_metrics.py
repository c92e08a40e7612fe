from django.db import connection
from django.test import Client
from prometheus_client.parser import text_string_to_metric_families

from games.models import Role
from tests.support.match import HOUR, Match

TOKEN = "a token for Prometheus"


def scrape():
    answer = Client().get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"})
    samples = (sample for family in text_string_to_metric_families(answer.text) for sample in family.samples)
    return {(sample.name.removeprefix("perudo_"), *sample.labels.values()): sample.value for sample in samples}


def test_metrics_need_their_token(ann, settings):
    assert Client().get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = TOKEN
    for wrong in ("", "Bearer ", f"Bearer {ann.token}", f"Basic {TOKEN}", "Bearer é"):
        assert Client().get("/metrics", headers={"Authorization": wrong}).status_code == 401


def test_lag_and_age_rise_while_the_workers_are_down(dee, eve, clock, settings):
    settings.METRICS_TOKEN = TOKEN
    Match(dee, eve, clock={"turn_seconds": HOUR, "nudges": []})
    clock.skip(HOUR + 90, down=[Role.WORKER])
    found = scrape()
    assert found["sweep_lag_seconds",] == 90
    assert found["outbox_age_seconds", "mail"] == found["heartbeat_age_seconds", "worker"] == HOUR + 90
    assert found["outbox_pending", "mail"] == found["open_games",] == found["database_up",] == 1

    clock.outage(0, Role.WORKER)
    found = scrape()
    assert found["sweep_lag_seconds",] == found["outbox_age_seconds", "mail"] == found["backlog", "clocks"] == 0


def test_a_failing_database_is_reported_as_down(db, settings):
    settings.METRICS_TOKEN = TOKEN
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE games_game RENAME TO gone")
    found = scrape()
    assert found["database_up",] == 0
    assert ("sweep_lag_seconds",) not in found
