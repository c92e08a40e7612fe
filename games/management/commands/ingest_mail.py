import logging
import os
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import InterfaceError, OperationalError

from games.mail.inbound.receive import receive

logger = logging.getLogger(__name__)


class Command(BaseCommand):
    help = "Take one mail from standard input, as a mail server's pipe gives it. The exit status is from sysexits.h."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--to", action="append", default=[], help="the envelope's recipient (default: the headers')"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        raw = sys.stdin.buffer.read(settings.MAX_MAIL_BYTES + 1)
        if len(raw) > settings.MAX_MAIL_BYTES:
            raise CommandError(f"The mail is over {settings.MAX_MAIL_BYTES // 2**20} MiB.", returncode=os.EX_DATAERR)
        try:
            ours = receive(raw, options["to"])
        except (OperationalError, InterfaceError):
            raise CommandError("The database is down. Try again later.", returncode=os.EX_TEMPFAIL) from None
        except Exception:
            logger.exception("A piped mail could not be taken")
            raise CommandError("The mail could not be taken. Try again later.", returncode=os.EX_TEMPFAIL) from None
        if not ours:
            raise CommandError("The mail is not addressed to any game of ours.", returncode=os.EX_NOUSER)
