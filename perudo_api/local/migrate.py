"""The process that brings the database up to date before a start. What an operator can mend is one line."""

import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import OperationalError


def main() -> None:
    try:
        django.setup()
        call_command("migrate", interactive=False, verbosity=0)
    except ImproperlyConfigured as error:
        sys.exit(f"perudo: {error}")
    except OperationalError as error:
        sys.exit(f"perudo: Cannot use the database: {' '.join(str(error).split())}")


if __name__ == "__main__":
    main()
