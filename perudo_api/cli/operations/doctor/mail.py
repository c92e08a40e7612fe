"""Whether email can be sent and received. The checks send none."""

import smtplib
import ssl
from collections.abc import Iterator

from django.conf import settings
from django.core.mail import get_connection

from games.models import InboundMail, Role
from perudo_api.cli.operations.doctor.findings import Finding, cause, failure, ok, warning
from perudo_api.cli.operations.doctor.workers import downtime
from perudo_api.outbox.models import Channel
from perudo_api.server import health

MAX_WAIT_SECONDS = 300


def check(*, with_database: bool) -> Iterator[Finding]:
    if settings.EMAIL_BACKEND.endswith("FolderBackend"):
        yield warning(f"Mail goes to files in {settings.DATA_DIR / 'mail'}.", "To send it, set PERUDO_EMAIL_URL.")
    else:
        yield _provider() if settings.EMAIL_BACKEND.startswith("anymail") else _smtp_server()
        if settings.MAIL_DOMAIN.endswith(".localhost"):
            yield failure(
                f"Replies go to {settings.MAIL_DOMAIN}, which nobody can reach.",
                "Set PERUDO_MAIL_DOMAIN to a domain whose MX record leads here.",
            )
    if with_database:
        yield from _traffic()


def _smtp_server() -> Finding:
    server = f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}"
    try:
        with get_connection(timeout=10):
            return ok(f"{server} answers{', and takes the password' * bool(settings.EMAIL_HOST_USER)}.")
    except (smtplib.SMTPAuthenticationError, UnicodeError) as error:
        return failure(
            f"{server} does not sign us in: {cause(error)}.",
            "Correct the name and password in PERUDO_EMAIL_URL. Percent-encode any @ / ? # in them.",
        )
    except (smtplib.SMTPNotSupportedError, ssl.SSLError) as error:
        return failure(
            f"{server} cannot be used: {cause(error)}.",
            "Check PERUDO_EMAIL_URL's scheme (smtp+tls for 587, smtps for 465), and the server's certificate.",
        )
    except OSError as error:
        return failure(
            f"{server} cannot be used: {cause(error)}.",
            "Correct the host and port in PERUDO_EMAIL_URL, and see that no firewall is in the way.",
        )


def _provider() -> Finding:
    try:
        get_connection()
    except Exception as error:  # A missing key, or a missing package.
        return failure(f"The provider is not set up: {cause(error)}.", "Give its options in PERUDO_EMAIL_URL's query.")
    return ok("The provider's options are complete. Only a real mail can try its key.")


def _traffic() -> Iterator[Finding]:
    pending, age = health.outbox()[Channel.MAIL]
    if age > MAX_WAIT_SECONDS:
        yield warning(
            f"The oldest of {pending:,} unsent mails has waited {age / 60:,.0f} minutes.",
            "If all above is well, its recipient's server is putting it off. That player's notifications say why.",
        )
    if retrying := InboundMail.objects.filter(due_at__isnull=False).count():
        yield warning(f"Replies that could not be acted on are being retried: {retrying}.", "The log has the error.")
    if not (since := downtime(Role.LISTENER)):
        yield ok("Replies are taken by SMTP.")
    elif settings.MAIL_WEBHOOK_SECRET:
        yield ok("Replies are taken by the provider's webhook.")
    else:
        yield warning(
            f"No mail listener has run {since}, so nobody can play by mail.",
            "Start `perudo up` or `perudo smtp`, or set PERUDO_MAIL_WEBHOOK_SECRET.",
        )
