"""What a task does when the database is down."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import InterfaceError, OperationalError, connection

logger = logging.getLogger(__name__)


@contextmanager
def unless_the_database_is_down() -> Iterator[None]:
    """Give up, with one line in the log. The work is a row, and a later sweep finds it."""
    try:
        yield
    except (OperationalError, InterfaceError) as error:
        logger.warning("The database failed: %s", " ".join(str(error).split()))
        connection.close()
