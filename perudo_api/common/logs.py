"""Log lines that give nothing away."""

import logging
import re

# Postgres quotes the row that broke a constraint, and that row may hold a hand or a secret.
_QUOTED_DATA = re.compile(r"(DETAIL|CONTEXT|LINE \d+): .*")


class DiscreetFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _QUOTED_DATA.sub(r"\1: (withheld)", super().format(record))
