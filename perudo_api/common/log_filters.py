"""Filters that hand Django's and Celery's repeated reports of a database or broker that is down to `service_log`."""

from logging import Filter, LogRecord

from celery import signals

from perudo_api.common.database.transactions import is_database_failure
from perudo_api.common.service_log import broker_log, database_log


class DatabaseFailures(Filter):
    """For the loggers of failed requests and failed tasks."""

    def filter(self, record: LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if error is None:
            return getattr(record, "status_code", None) != 503  # Whatever answers 503 has logged the cause.
        if is_database_failure(error):
            database_log.failed(error)
            return False
        return True


class BrokerFailures(Filter):
    """For the logger of a worker's consumer, which reports each attempt to connect. Celery has no signal for those."""

    def filter(self, record: LogRecord) -> bool:
        from celery.worker.consumer import consumer  # noqa: PLC0415 (only a worker needs it)

        match record.msg, record.args:
            case (consumer.CONNECTION_ERROR, (_, error, _)) | (_, (consumer.CONNECTION_RETRY, error)):  # type: ignore[attr-defined,unused-ignore]
                broker_log.failed(error)
                return False
        return True


@signals.task_received.connect
def _end_broker_failure(**_: object) -> None:
    broker_log.worked()
