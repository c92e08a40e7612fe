"""Celery beat's scheduler. It needs no schedule file, since due times are in the database."""

import logging
from functools import cached_property
from typing import Any

from celery import beat
from kombu.exceptions import OperationalError

from perudo_api.common.service_log import broker_log

logger = logging.getLogger(__name__)


class Scheduler(beat.Scheduler):
    @cached_property
    def producer(self) -> Any:
        """Celery's own logs each attempt to connect."""
        connection = self.connection.ensure_connection(lambda error, interval: broker_log.failed(error))
        return self.app.amqp.Producer(connection, auto_declare=False)

    def apply_entry(self, entry: Any, producer: Any = None) -> None:
        """Celery's own logs two tracebacks for each task that the broker does not take."""
        try:
            self.apply_async(entry, producer=producer, advance=False)
        except beat.SchedulingError as error:
            if isinstance(error.__context__, OperationalError):
                broker_log.failed(error.__context__)
            else:
                logger.exception("%s could not be sent.", entry.task)
        else:
            broker_log.worked()

    def adjust(self, n: Any, drift: float = 0) -> Any:
        """Celery's own wakes 10 ms early, and then spins until the task is due."""
        return n

    def schedules_equal(self, old_schedules: Any, new_schedules: Any) -> bool:
        """Ours never changes, so there is no need to compare its entries at every tick."""
        return True
