import signal
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from games.clocks.heartbeat import retire
from games.mail.inbound.mailbox_poller import Poller
from games.models import Role


class Command(BaseCommand):
    help = "Take replies from the mailbox in PERUDO_IMAP_URL, until stopped. `perudo up` runs this."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--no-listener", action="store_true", help="the site no longer has an SMTP listener")

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.MAIL_ACCOUNT:
            raise CommandError("Set PERUDO_IMAP_URL, as imaps://NAME:PASSWORD@HOST.")
        poller = Poller(settings.MAIL_ACCOUNT)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: poller.stop())
        if options["no_listener"]:
            retire(Role.LISTENER)
        poller.run()
