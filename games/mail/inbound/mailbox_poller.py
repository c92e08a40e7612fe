"""The mailbox poller. It keeps a connection to the site's mailbox, and decides when to read it."""

import logging
import time
from datetime import datetime, timedelta

from django.db import close_old_connections
from django.utils import timezone
from imapclient import IMAPClient

from games.clocks.heartbeat import last_heartbeat
from games.mail.inbound.mailbox_reading import read_mailbox
from games.models import Game, Role
from perudo_api.common.database.transactions import skip_if_database_is_down
from perudo_api.common.mailbox.connecting import imap_session
from perudo_api.common.mailbox.refusals import LONGEST_RETRY_FOR_PASSWORD
from perudo_api.common.mailbox.servers import Account, MailboxError
from perudo_api.common.service_log import ServiceLog, database_log

PASS_SECONDS = 30  # IDLE watches only the main folder, and can fail silently.
PASS_SECONDS_WITHOUT_IDLE = 10
STEP_SECONDS = 1
LONGEST_RETRY_SECONDS = 60
_OVERDUE = timedelta(seconds=2)  # The sweep is quicker than this, unless it is waiting for us.


class Poller:
    def __init__(self, account: Account) -> None:
        self._account, self._log = account, ServiceLog("mailbox")
        self._failures, self._stopped = 0, False

    def stop(self) -> None:
        """It takes no lock, so a signal handler may call it."""
        self._stopped = True

    def run(self) -> None:
        while not self._stopped:
            longest = LONGEST_RETRY_SECONDS
            try:
                with skip_if_database_is_down():
                    self._stay_connected()
            except MailboxError as error:
                longest = LONGEST_RETRY_FOR_PASSWORD if error.cause == "password" else longest
                if self._failures:  # Providers end a connection now and then, which is no news if the next one works.
                    self._log.failed(error, logging.WARNING)
                self._failures += 1
            retry_at = time.monotonic() + min(STEP_SECONDS * 2 ** min(max(self._failures - 1, 0), 10), longest)
            while time.monotonic() < retry_at and not self._stopped:
                time.sleep(STEP_SECONDS / 4)

    def _stay_connected(self) -> None:
        close_old_connections()
        last_heartbeat(Role.MAILBOX)  # From now on, a mailbox that has never answered stops clocks too.
        with imap_session(self._account.imap) as client:
            while not self._stopped:
                done = read_mailbox(client, self._account)
                self._log.worked()
                database_log.worked()
                if not done.found_mail:  # Otherwise the news of a further mail may have come, and been missed.
                    self._wait(client, done.began)
                self._failures = 0

    def _wait(self, client: IMAPClient, since: datetime) -> None:
        """Return when the server has news, when a deadline waits for a pass, or when it is time for one."""
        idles = client.has_capability("IDLE")
        until = time.monotonic() + (PASS_SECONDS if idles else PASS_SECONDS_WITHOUT_IDLE)
        if idles:
            client.idle()
        while time.monotonic() < until and not self._stopped:
            began = time.monotonic()
            news = idles and client.idle_check(STEP_SECONDS)
            if not idles:
                time.sleep(STEP_SECONDS)
            closed = time.monotonic() - began < STEP_SECONDS / 2  # IMAPClient reports that only by returning early.
            if news or closed or Game.objects.filter(due_at__range=(since, timezone.now() - _OVERDUE)).exists():
                break
        if idles:
            client.idle_done()
