"""The checks of the settings, database, broker, workers and mail. Django must be loaded before this is imported."""

import shutil
import smtplib
import ssl
import time
from collections.abc import Iterator
from email.utils import getaddresses
from typing import Any

import psycopg
from django.conf import settings
from django.core import checks
from django.core.exceptions import ImproperlyConfigured, ValidationError
from django.core.mail import get_connection
from django.core.validators import validate_email
from django.db import Error, connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from games.models import GameFailure, InboundMail, Role
from games.play.outages import MAX_HEARTBEAT_GAP
from perudo_api.celery import app
from perudo_api.cli.embedded.migrate import MAX_CLOCK_ERROR_SECONDS
from perudo_api.cli.embedded.postgres import is_embedded
from perudo_api.cli.operations.doctor import Finding, Level, cause, failure, ok, warning
from perudo_api.cli.operations.doctor.upkeep import check_backup, check_settings_file
from perudo_api.common import environment
from perudo_api.common.database.base import is_direct_connection
from perudo_api.common.mailbox.connecting import check_mailbox
from perudo_api.common.mailbox.refusals import plain_text
from perudo_api.common.mailbox.servers import Account, MailboxError
from perudo_api.outbox import daily_limit
from perudo_api.outbox.models import Channel
from perudo_api.outbox.push.fcm import Credentials
from perudo_api.outbox.smtp_backend import SmtpBackend
from perudo_api.server import health
from perudo_api.server.listener import CHECK_SECONDS, listen_parameters

LEAST_FREE_BYTES = 500 * 2**20
_PRIVATE_DOMAINS = (".localhost", ".local", ".invalid")
_KEY_FIX = "Set PERUDO_SECRET_KEY to 50 random characters or more, the same on every machine."
_DEPLOY = {
    "security.W009": warning("The secret key is weak.", _KEY_FIX),
    "security.W025": warning("The old secret key is weak.", "Unset PERUDO_SECRET_KEY_FALLBACK after 12 hours."),
    "security.W008": warning("Plain HTTP is not redirected.", "Unset PERUDO_STRICT_HTTPS, unless your proxy does it."),
}

QUEUE_WAIT_SECONDS = 5
_BROKER_TIMEOUTS = {"socket_timeout": 3, "socket_connect_timeout": 3, "max_retries": 0}
_STUCK_QUEUE_EFFECTS = {"celery": "bots, queued moves and timeouts wait", "outbox": "no mail or push is sent"}

MAX_LAG_SECONDS = 30
_NEEDED_ROLES = {
    Role.WEB: (
        "No web server has run",
        "Start `perudo up` or `perudo web`. If one is running, its probe is failing: see its log and PERUDO_PROBE_URL.",
    ),
    Role.WORKER: ("No sweep has run", "It needs the broker, `perudo beat` and `perudo worker`, or else `perudo up`."),
}

MAX_MAIL_WAIT_SECONDS = 300


def check_settings() -> list[Finding]:
    """Find settings that are valid, but unsafe or unusable in production."""
    findings = [*_secret_key(), *_public_address(), *_push_contact(), *_files()]
    return findings or [ok(f"They suit a public site at {settings.BASE_URL}.")]


def _secret_key() -> Iterator[Finding]:
    try:
        settings.SECRET_KEY  # noqa: B018 (raises for an empty one)
    except ImproperlyConfigured:
        if is_embedded():
            yield failure(f"{settings.DATA_DIR} has no secret key that you can read.", "Give the server's --data-dir.")
        else:
            yield warning("There is no secret key, which a web server needs.", _KEY_FIX)
        return
    found = {message.id for message in checks.run_checks(tags=["security"], include_deployment_checks=True)}
    if not settings.BASE_URL.startswith("https://"):
        found.discard("security.W008")
    yield from (finding for name, finding in _DEPLOY.items() if name in found)


def _public_address() -> Iterator[Finding]:
    if not settings.BASE_URL.startswith("https://"):
        yield warning(
            "There is no public HTTPS address, so mailed links and passwords travel in the clear, or on loopback only.",
            "To serve the public, put a TLS proxy in front, and set PERUDO_BASE_URL to its https:// address.",
        )
    elif not settings.TRUSTED_PROXIES:
        fix = "Set PERUDO_TRUSTED_PROXIES to the proxy's address."
        yield warning("No proxy is trusted, so all visitors share its address, and one set of rate limits.", fix)
    if not settings.RATE_LIMITS:
        yield warning("Rate limits are off, also for guesses at passwords.", "Unset PERUDO_RATE_LIMITS.")


def _push_contact() -> Iterator[Finding]:
    """Web Push is signed with the sender's address as its VAPID contact."""
    domain = settings.CONTACT_ADDRESS.rpartition("@")[2].lower().rstrip(".")
    if "." not in domain or domain.endswith(_PRIVATE_DOMAINS):
        yield warning(
            f"Apple refuses the contact address {settings.CONTACT_ADDRESS!r}, so Safari and iPhones get no Web Push.",
            "Set PERUDO_MAIL_FROM to an address at a public domain.",
        )


def _files() -> Iterator[Finding]:
    if settings.DATA_DIR.exists() and (free := shutil.disk_usage(settings.DATA_DIR).free) < LEAST_FREE_BYTES:
        yield warning(f"{settings.DATA_DIR} has {free // 2**20} MB free.", "Make room: Postgres stops on a full disk.")
    if settings.SMTP_CERTIFICATE:
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(settings.SMTP_CERTIFICATE, password="")
        except OSError as error:
            fix = "Set PERUDO_SMTP_CERTIFICATE to one PEM file with an unencrypted key and its chain."
            yield failure(f"{settings.SMTP_CERTIFICATE} cannot be used: {cause(error)}.", fix)
    if settings.FCM_CREDENTIALS:
        try:
            Credentials.read(settings.FCM_CREDENTIALS)
        except ValueError as error:
            yield failure(str(error), "Set PERUDO_FCM_CREDENTIALS to the key file from the Firebase console.")


def check_connection() -> Finding:
    try:
        executor = MigrationExecutor(connection)
    except Error as error:
        if is_embedded():
            fix = f"Start it with `perudo up`. If that is running, read {settings.DATA_DIR / 'postgres/postgres.log'}."
            return failure(f"The Postgres of {settings.DATA_DIR} does not answer.", fix)
        fix = "Start Postgres, or correct the host, port, user, password and name in PERUDO_DATABASE_URL."
        return failure(f"It cannot be used: {cause(error)}.", fix)
    loader = executor.loader
    if missing := executor.migration_plan(loader.graph.leaf_nodes()):
        return failure(f"It lacks {len(missing)} of this version's migrations.", "Run `perudo manage migrate`.")
    if any(app in loader.migrated_apps for app, _ in loader.applied_migrations.keys() - loader.disk_migrations.keys()):
        return failure("A newer Perudo has migrated it.", "Upgrade this machine.")
    return ok(f"Postgres {connection.get_database_version()[0]} answers, and is migrated.")


def check_database() -> Iterator[Finding]:
    with connection.cursor() as cursor:
        before = timezone.now()
        cursor.execute(
            "SELECT clock_timestamp(), current_setting('transaction_read_only'), current_setting('fsync'), "
            "current_setting('synchronous_commit')"
        )
        database_time, read_only, *durability = cursor.fetchone()
    if (skew := max(before - database_time, database_time - timezone.now()).total_seconds()) > MAX_CLOCK_ERROR_SECONDS:
        fix = "Run NTP on every machine."
        yield failure(f"Its clock and this machine's differ by {skew:.0f} s, which skews deadlines.", fix)
    if read_only == "on":
        yield failure("It is read-only.", "Name the primary in PERUDO_DATABASE_URL, and allow it to write.")
    for name, value in zip(("fsync", "synchronous_commit"), durability, strict=True):
        if value == "off":
            yield failure(f"{name} is off, so a crash can lose acknowledged moves.", f"Set {name} = on in Postgres.")
    yield from _check_listen()


def _check_listen() -> Iterator[Finding]:
    """A web server that cannot LISTEN logs no error, and falls back on polling."""
    late = f"Streams are up to {CHECK_SECONDS} s late"
    fix = "Set PERUDO_DATABASE_LISTEN_URL to a direct connection to the same database."
    try:
        with psycopg.connect(autocommit=True, **listen_parameters()) as listen_connection:
            if not is_direct_connection(listen_connection):
                yield warning(f"{late}, since a pooler is in the way of LISTEN.", fix)
    except psycopg.Error as error:
        yield warning(f"{late}, since LISTEN cannot connect: {cause(error)}.", fix)


def check_broker() -> tuple[Finding, list[Finding]]:
    """Return the finding for the broker, and one for each queue that no worker consumes."""
    try:
        with app.connection_for_write(settings.CELERY_BROKER_URL, transport_options=_BROKER_TIMEOUTS) as broker:
            stuck = _stuck_queues(broker.default_channel.client)  # type: ignore[attr-defined]
    except Exception as error:  # kombu, redis and ssl each have their own exception classes.
        if environment.text("PERUDO_BROKER_URL"):
            fix = "Start Valkey or Redis, or correct PERUDO_BROKER_URL."
            return failure(f"It cannot be used: {cause(error)}.", fix), []
        fix = f"Start it with `perudo up`. If that is running, read {settings.DATA_DIR / 'broker/broker.log'}."
        return failure(f"The broker of {settings.DATA_DIR} does not answer.", fix), []
    fix = "Restart `perudo up` or `perudo worker`, and give it this same broker."
    faults = [f"No worker takes tasks from the queue `{queue}`, so {_STUCK_QUEUE_EFFECTS[queue]}." for queue in stuck]
    return ok("It answers."), [failure(fault, fix) for fault in faults]


def _stuck_queues(client: Any) -> list[str]:
    """Beat adds to each queue every few seconds. A queue has no worker if its oldest task does not change."""
    oldest = {queue: task for queue in _STUCK_QUEUE_EFFECTS if (task := client.lindex(queue, -1))}
    deadline = time.monotonic() + QUEUE_WAIT_SECONDS
    while oldest and time.monotonic() < deadline:
        time.sleep(0.1)
        oldest = {queue: task for queue, task in oldest.items() if client.lindex(queue, -1) == task}
    return list(oldest)


def downtime(role: Role) -> str:
    """Return "for N s" if the role is down, "yet" if it has never run, or "" if it is up."""
    if (age := health.heartbeat_ages().get(role)) is None:
        return "yet"
    return f"for {age:,.0f} s" if age > MAX_HEARTBEAT_GAP[role].total_seconds() else ""


def check_workers() -> Iterator[Finding]:
    down = [
        failure(f"{what} {since}, so all clocks stand still.", fix)
        for role, (what, fix) in _NEEDED_ROLES.items()
        if (since := downtime(role))
    ]
    if down:
        yield from down
    elif (lag := health.sweep_lag()) > MAX_LAG_SECONDS:
        yield warning(f"The sweep is {lag:,.0f} s behind.", "If that lasts, raise PERUDO_WORKERS or add a worker.")
    elif failing := GameFailure.objects.count():
        yield warning(f"Games on which the sweep fails: {failing}.", "See Failing games on the dashboard, and the log.")
    else:
        yield ok(f"The web server and the sweep run. No game is more than {lag:.1f} s late.")


def check_mail(*, with_database: bool) -> Iterator[Finding]:
    """Check that email can be sent and received, without sending any."""
    if settings.EMAIL_BACKEND.endswith("FolderBackend"):
        yield warning(
            f"Mail goes to files in {settings.DATA_DIR / 'mail'}.",
            "To send it, run `perudo setup`, or set PERUDO_EMAIL_URL.",
        )
    else:
        yield _mail_provider() if settings.EMAIL_BACKEND.startswith("anymail") else _smtp_server()
        if settings.MAIL_ACCOUNT:
            yield _mailbox(settings.MAIL_ACCOUNT)
        elif settings.MAIL_DOMAIN.endswith(".localhost"):
            fix = "Set PERUDO_MAIL_DOMAIN to a domain whose MX record leads here."
            yield failure(f"Replies go to {settings.MAIL_DOMAIN}, which nobody can reach.", fix)
    yield from _sender()
    if with_database:
        yield from _mail_traffic()


def _sender() -> Iterator[Finding]:
    try:
        [(_, address)] = getaddresses([settings.DEFAULT_FROM_EMAIL])
        validate_email(address)
    except (ValueError, ValidationError):
        fix = 'Set PERUDO_MAIL_FROM like `Perudo <perudo@play.example.org>`. Put a name with a comma in "quotes".'
        yield failure(f"The sender {settings.DEFAULT_FROM_EMAIL!r} is not one mail address.", fix)


def _smtp_server() -> Finding:
    server = f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}"
    try:
        with SmtpBackend(timeout=10) as backend:
            backend.greet()
            return ok(f"{server} answers{', and takes the password' * bool(settings.EMAIL_HOST_USER)}.")
    except (smtplib.SMTPAuthenticationError, UnicodeError) as error:
        fix = "Correct the name and password in PERUDO_EMAIL_URL. Percent-encode any @ / ? # in them."
        if settings.MAIL_ACCOUNT:
            fix = f"Run `perudo setup --mailbox {settings.MAIL_ACCOUNT.address}`, and then restart the server."
        return failure(f"{server} does not sign us in: {plain_text(error)}.", fix)
    except smtplib.SMTPHeloError as error:
        fix = "Set PERUDO_MAIL_DOMAIN to a domain that it accepts in EHLO."
        return failure(f"{server} refuses our greeting: {plain_text(error)}.", fix)
    except (smtplib.SMTPNotSupportedError, ssl.SSLError) as error:
        fix = "Check PERUDO_EMAIL_URL's scheme (smtp+tls for 587, smtps for 465), and the server's certificate."
        return failure(f"{server} cannot be used: {cause(error)}.", fix)
    except OSError as error:
        fix = "Correct the host and port in PERUDO_EMAIL_URL, and see that no firewall is in the way."
        return failure(f"{server} cannot be used: {cause(error)}.", fix)


def _mailbox(account: Account) -> Finding:
    try:
        folders = check_mailbox(account.imap)
    except MailboxError as error:
        return failure(error.problem, error.fix)
    return ok(f"{account.imap} opens the mailbox {account.address}. Replies are looked for in {', '.join(folders)}.")


def _mail_provider() -> Finding:
    try:
        get_connection()
    except Exception as error:  # A missing key, or a missing package.
        return failure(f"The provider is not set up: {cause(error)}.", "Give its options in PERUDO_EMAIL_URL's query.")
    return ok("The provider's options are complete. Only a real mail can try its key.")


def _mail_traffic() -> Iterator[Finding]:
    pending, age = health.outbox()[Channel.MAIL]
    if age > MAX_MAIL_WAIT_SECONDS:
        fix = "If all above is well, its recipient's server is putting it off. That player's notifications say why."
        yield warning(f"The oldest of {pending:,} unsent mails has waited {age / 60:,.0f} minutes.", fix)
    if retrying := InboundMail.objects.filter(due_at__isnull=False).count():
        yield warning(f"Replies that could not be acted on are being retried: {retrying}.", "The log has the error.")
    if waiting := daily_limit.waiting().count():
        fix = "They go as the limit allows, turn mails first. Raise PERUDO_MAIL_DAILY_LIMIT if the provider permits it."
        yield warning(f"Mails that wait because of the daily limit: {waiting:,}.", fix)
    yield _replies()


def _replies() -> Finding:
    if settings.MAIL_ACCOUNT:
        if since := downtime(Role.MAILBOX):
            fix = "Start `perudo up` or `perudo imap`. If it runs, its log says why."
            return warning(f"The mailbox has not been read {since}, so nobody can play by mail.", fix)
        return ok(f"The mailbox was last read {health.heartbeat_ages()[Role.MAILBOX]:.0f} s ago.")
    if not (since := downtime(Role.LISTENER)):
        return ok("Replies are taken by SMTP.")
    if settings.MAIL_WEBHOOK_SECRET:
        return ok("Replies are taken by the provider's webhook.")
    fix = "Start `perudo up` or `perudo smtp`, or set PERUDO_MAIL_WEBHOOK_SECRET."
    return warning(f"No mail listener has run {since}, so nobody can play by mail.", fix)


def run_checks() -> Iterator[tuple[str, Finding]]:
    """Checks that need the database are skipped if it is not usable."""
    yield from (("settings", finding) for finding in (*check_settings_file(), *check_settings()))
    yield "database", (connected := check_connection())
    if usable := connected.level == Level.OK:
        yield from (("database", finding) for finding in check_database())
    broker_finding, stuck_queues = check_broker()
    yield "broker", broker_finding
    yield from (("workers", finding) for finding in stuck_queues)
    if usable:
        yield from (("workers", finding) for finding in check_workers())
    else:
        yield "workers", warning("Not checked: their heartbeats are in the database.", "Fix that first.")
    yield from (("mail", finding) for finding in check_mail(with_database=usable))
    if usable:
        yield "backups", check_backup()
