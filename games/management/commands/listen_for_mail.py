import asyncio
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from games.mail.inbound.smtp import serve


class Command(BaseCommand):
    help = "Take replies by SMTP, until stopped. `perudo up` runs this."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=2525)

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            asyncio.run(serve(options["host"], options["port"]))
        except OSError as error:
            raise CommandError(f"Cannot listen for mail. Check the port and PERUDO_SMTP_CERTIFICATE: {error}") from None
