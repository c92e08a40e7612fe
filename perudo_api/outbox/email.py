"""Renders an email as plain text and HTML, and sends it by SMTP or through a provider's API."""

import logging
import re
import secrets
import smtplib
from contextlib import suppress
from email.utils import formataddr
from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.mail import EmailMessage, EmailMultiAlternatives, get_connection
from django.core.mail.backends.base import BaseEmailBackend

from perudo_api.common.service_log import ServiceLog
from perudo_api.outbox import account_mail, daily_limit, mail_errors, smtp_pool, smtp_sign_in
from perudo_api.outbox.email_html import as_html
from perudo_api.outbox.errors import Refused, TryLater, Undelivered
from perudo_api.outbox.messages import Block, Buttons, Email, Part, block
from perudo_api.outbox.models import Notification
from perudo_api.outbox.smtp_backend import SmtpBackend

logger = logging.getLogger(__name__)
_server_log = ServiceLog("mail server")

_BOUNCE_ADDRESS = re.compile(r"bounce-([0-9a-f]{32})@.+", re.IGNORECASE)
_REFUSED_HEADERS = {"anymail.backends.mailjet.EmailBackend": ["Message-ID"]}
_TEST_MAIL_ID = UUID(int=0)


class ServerDown(TryLater):
    """Our own mail server or provider is failing, whatever the recipient."""


class _Message(EmailMultiAlternatives):
    def message(self, **options: Any) -> Any:
        """Python would choose a boundary of the same form, but compile a regular expression to check each one."""
        mime = super().message(**options)
        mime.set_boundary(f"{'=' * 15}{secrets.randbits(63):019}==")
        return mime


def send(notification: Notification, email: Email) -> None:
    message = _message(notification, email)
    if error := _submit(message):
        raise _classify_error(error, notification) from error
    _server_log.worked()
    notification.provider_id = mail_errors.provider_id(message)


def bounce_address(key: UUID) -> str:
    return f"bounce-{key.hex}@{settings.MAIL_DOMAIN}"


def bounced_notification(recipient: str) -> Notification | None:
    """Each email has its own unguessable return address, so a bounce identifies its email and cannot be forged."""
    found = _BOUNCE_ADDRESS.fullmatch(recipient)
    return Notification.objects.filter(pk=UUID(found[1])).exclude(address="").first() if found else None


def is_test_address(recipient: str) -> bool:
    """The outbox sends its test mails to this address of our own, where they are accepted and not read."""
    return recipient.lower() == bounce_address(_TEST_MAIL_ID).lower()


def as_text(email: Email) -> str:
    text = ""
    for part in email.parts:
        if lines := _lines(part):
            text += "\n".join(lines) + ("\n" if part.style == "label" else "\n\n")
    if email.unsubscribe:
        text += "{}: {}\n".format(*email.unsubscribe)
    return text.rstrip() + "\n"


def _message(notification: Notification, email: Email) -> EmailMessage:
    headers = _headers(notification, email)
    sender = settings.DEFAULT_FROM_EMAIL
    if account := settings.MAIL_ACCOUNT:  # Bounces come back to the mailbox, and name the Message-ID.
        headers[account_mail.ID_COPY_HEADER] = headers["Message-ID"]
        headers["Message-ID"] = account_mail.message_id(account, notification.pk, email)
        email = email if account.plus else account_mail.without_plus_addresses(account, email)
    elif _by_smtp():  # A provider reports bounces by webhook instead.
        headers["From"], sender = sender, bounce_address(notification.pk)
    for name in _REFUSED_HEADERS.get(settings.EMAIL_BACKEND, ()):
        del headers[name]
    return _Message(
        " ".join(email.subject.split()),
        as_text(email),
        sender,
        [notification.address],
        headers=headers,
        reply_to=[formataddr((settings.SITE_NAME, email.reply_to))] if email.reply_to else None,
        alternatives=[(as_html(email), "text/html")],
    )


def _headers(notification: Notification, email: Email) -> dict[str, str]:
    headers = {
        "Message-ID": f"<{notification.pk.hex}@{settings.MAIL_DOMAIN}>",  # The same for every retry.
        "Auto-Submitted": "auto-generated" if email.answers is None else "auto-replied",
        "X-Auto-Response-Suppress": "OOF, AutoReply, RN, NRN",
        "Content-Language": email.language,
    }
    thread = f"<{notification.topic}@{settings.MAIL_DOMAIN}>" if notification.topic and email.in_thread else ""
    if ancestors := [message_id for message_id in (thread, email.answers) if message_id]:
        headers |= {"References": " ".join(ancestors), "In-Reply-To": ancestors[-1]}
    if email.unsubscribe:
        headers["List-Unsubscribe"] = f"<{email.unsubscribe[1]}>"
        headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    return headers


def _by_smtp() -> bool:
    return settings.EMAIL_BACKEND.endswith("smtp.EmailBackend")


def _submit(message: EmailMessage) -> Exception | None:
    """Raises ServerDown for a failure before the server is told the recipient, and returns any later one."""
    kept = smtp_pool.take() if _by_smtp() else None
    error = _send_over(kept or _connect(), message)
    if kept and error and kept.was_ended_by_server(error):
        error = _send_over(_connect(), message)
    if isinstance(error, smtplib.SMTPHeloError | smtplib.SMTPSenderRefused):
        raise _server_down(error) from error
    return error


def _connect() -> BaseEmailBackend:
    try:
        connection: BaseEmailBackend = SmtpBackend() if _by_smtp() else get_connection()
        with smtp_sign_in.unless_just_refused():
            connection.open()
    except Exception as error:
        raise _server_down(error) from error
    return connection


def _send_over(connection: BaseEmailBackend, message: EmailMessage) -> Exception | None:
    """An SMTP connection is kept for the next mail, unless this one fails."""
    message.connection, failure = connection, None
    try:
        message.send()
        mail_errors.require_accepted(message)
    except Exception as error:
        failure = error
    if isinstance(connection, SmtpBackend) and not failure:
        smtp_pool.keep(connection)
    else:
        with suppress(OSError):
            connection.close()
    return failure


def _classify_error(error: Exception, notification: Notification) -> Undelivered:
    """A failure is permanent only if the address is clearly bad. The rest are retried, so a bad setting loses none."""
    if refusal := mail_errors.recipient_refusal(error):
        return refusal
    code, text = mail_errors.reply(error)
    detail = f"The mail server said: {code} {text}".strip() if code else "The mail server did not take this mail."
    # A failure that was already found to be this recipient's needs no second test mail.
    if mail_errors.blames_us(error) or (detail != notification.detail and _fails_for_all(error)):
        return _server_down(error)
    if detail != notification.detail:
        logger.warning("Notification %s was not taken: %s", notification.pk, mail_errors.describe(error))
    if mail_errors.is_unwritable_address(error):
        return Refused("This address cannot be written in a mail.")
    return TryLater(detail)


def _server_down(error: Exception) -> ServerDown:
    _server_log.failed(f"Mail cannot be sent: {mail_errors.describe(error)}", logging.WARNING)
    return ServerDown("Our mail server is not taking mail.")


def _fails_for_all(error: Exception) -> bool:
    """Sends a test mail to our own address, with every header of a real one, and returns whether it fails alike.

    The reply alone cannot tell: a server gives the same codes for its own faults as for one recipient's, and may quote
    text that the recipient controls.
    """
    address = settings.MAIL_ACCOUNT.address if settings.MAIL_ACCOUNT else bounce_address(_TEST_MAIL_ID)
    parts, link = [block("text", "No answer is needed.")], (settings.SITE_NAME, f"{settings.SITE_URL}/")
    test = Email(f"{settings.SITE_NAME}: delivery test", parts, "en", reply_to=address, unsubscribe=link)
    other = _submit(_message(Notification(pk=_TEST_MAIL_ID, address=address, topic="test"), test))
    if other is None:
        daily_limit.count_test_mail()
    return (
        type(other) is type(error) and other is not None and mail_errors.reply(other)[0] == mail_errors.reply(error)[0]
    )


def _lines(part: Part) -> list[str]:
    if isinstance(part, Block):
        return [f"{line}:" if part.style == "label" else line for line in part.lines]
    if isinstance(part, Buttons):
        return [f"{label}:\n{url}" for label, url in part.links if not url.startswith("mailto:")]
    return [f"{label}: {' '.join(map(str, dice))}" for label, dice in part.rows]
