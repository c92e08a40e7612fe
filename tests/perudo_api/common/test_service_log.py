"""A failure of the database or the broker is logged once, and no other error is hidden."""

import logging
from types import SimpleNamespace

import pytest
from django.db import OperationalError

from perudo_api.common import log_filters, service_log
from perudo_api.common.database.transactions import StatementFailed
from perudo_api.common.service_log import ServiceLog


def test_a_failure_is_logged_once_for_each_lasting_cause_and_once_when_it_is_over(monkeypatch, caplog):
    log = ServiceLog("database")
    story = [(0, ""), (1, "shutting\n down"), (2, "refused"), (3, ""), (4, "refused"), (70, "no password")]
    for second, cause in [*story, (200, "no password"), (201, ""), (204, ""), (205, ""), (206, "refused")]:
        monkeypatch.setattr(service_log, "time", SimpleNamespace(monotonic=lambda now=second: now))
        log.failed(cause) if cause else log.worked()
    assert caplog.messages == [
        "The database failed: shutting down",
        "The database still fails: no password",
        "The database works again.",
        "The database failed: refused",
    ]


@pytest.mark.parametrize("logger", ["django.request", "celery.app.trace"])
def test_only_the_databases_failures_lose_their_tracebacks(monkeypatch, caplog, logger):
    monkeypatch.setattr(log_filters, "database_log", ServiceLog("database"))
    for error in (OperationalError("gone"), OperationalError("gone"), StatementFailed(), KeyError()):
        logging.getLogger(logger).error(type(error).__name__, exc_info=error)
    logging.getLogger(logger).error("Bad Gateway", extra={"status_code": 502})
    assert caplog.messages == ["The database failed: gone", "StatementFailed", "KeyError", "Bad Gateway"]


def test_a_workers_other_errors_are_logged(caplog):
    logging.getLogger("celery.worker.consumer.consumer").error("Unknown task %s in %s", "a", "b")
    assert caplog.messages == ["Unknown task a in b"]
