"""Renders an email as plain text and HTML, and sends it by SMTP or through a provider's API."""

import logging
import re
import smtplib
from contextlib import suppress
from uuid import UUID

from django.conf import settings
from django.core.mail import EmailMessage, EmailMultiAlternatives, get_connection
from django.template.loader import render_to_string

from perudo_api.outbox.errors import Gone, Refused, TryLater, Undelivered
from perudo_api.outbox.messages import Block, Buttons, Email, Part
from perudo_api.outbox.models import Notification
from perudo_api.outbox.smtp_backend import SmtpBackend

logger = logging.getLogger(__name__)

_BOUNCE_ADDRESS = re.compile(r"bounce-([0-9a-f]{32})@.+", re.IGNORECASE)
_NO_SUCH_MAILBOX = re.compile(
    r"\b5\.1\.(?:[1236]|10)\b|\b5\.2\.1\b"
    r"|no such (?:user|mailbox)|(?:user|recipient) unknown|unknown (?:user|recipient)",
    re.IGNORECASE,
)
_NOT_ABOUT_THE_MAILBOX = re.compile(
    r"\b5\.7\.\d|\b5\.1\.[78]\b|relaying|relay (?:not|access)|authenticat|sender", re.IGNORECASE
)
_TEST_MAIL_ID = UUID(int=0)


class ServerDown(TryLater):
    """Our own mail server or provider is failing, whatever the recipient."""


def send(notification: Notification, email: Email) -> None:
    headers = _headers(notification, email)
    sender = settings.DEFAULT_FROM_EMAIL
    if _by_smtp():  # A provider reports bounces by webhook instead.
        headers["From"], sender = sender, _bounce_address(notification.pk)
    message = EmailMultiAlternatives(
        " ".join(email.subject.split()),
        as_text(email),
        sender,
        [notification.address],
        headers=headers,
        reply_to=[f"Perudo <{email.reply_to}>"] if email.reply_to else None,
        alternatives=[(as_html(email), "text/html")],
    )
    if error := _submit(message):
        raise _classify_error(error, notification) from error
    if status := getattr(message, "anymail_status", None):
        notification.provider_id = str(status.message_id or "")


def bounced_notification(recipient: str) -> Notification | None:
    """Each email has its own unguessable return address, so a bounce identifies its email and cannot be forged."""
    found = _BOUNCE_ADDRESS.fullmatch(recipient)
    return Notification.objects.filter(pk=UUID(found[1])).exclude(address="").first() if found else None


def is_test_address(recipient: str) -> bool:
    """The outbox sends its test mails to this address of our own, where they are accepted and not read."""
    return recipient.lower() == _bounce_address(_TEST_MAIL_ID).lower()


def as_text(email: Email) -> str:
    text = ""
    for part in email.parts:
        if lines := _lines(part):
            text += "\n".join(lines) + ("\n" if part.style == "label" else "\n\n")
    if email.unsubscribe:
        text += "{}: {}\n".format(*email.unsubscribe)
    return text.rstrip() + "\n"


def as_html(email: Email) -> str:
    return render_to_string("outbox/email.html", {"email": email})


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


def _bounce_address(key: UUID) -> str:
    return f"bounce-{key.hex}@{settings.MAIL_DOMAIN}"


def _submit(message: EmailMessage) -> Exception | None:
    """Raises ServerDown for a failure before the server is told the recipient, and returns any later one."""
    try:
        message.connection = connection = SmtpBackend() if _by_smtp() else get_connection()
        connection.open()
    except Exception as error:
        raise _server_down(error) from error
    try:
        message.send()
    except smtplib.SMTPSenderRefused as error:
        raise _server_down(error) from error
    except Exception as error:
        return error
    finally:
        with suppress(OSError):
            connection.close()
    return None


def _classify_error(error: Exception, notification: Notification) -> Undelivered:
    """A failure is permanent only if the address is clearly bad. The rest are retried, so a bad setting loses none."""
    if isinstance(error, UnicodeError):
        return Refused("This address cannot be written in a mail.")
    # Compared by name, so that Anymail is imported only when it is configured.
    if type(error).__name__ in ("AnymailRecipientsRefused", "AnymailInvalidAddress"):
        return Gone("The mail provider refuses this address.")
    code, text = _reply(error)
    detail = f"The mail server said: {code} {text}".strip() if code else "The mail server did not take this mail."
    refused_for_good = isinstance(error, smtplib.SMTPRecipientsRefused) and code >= 500
    if refused_for_good and _NO_SUCH_MAILBOX.search(text) and not _NOT_ABOUT_THE_MAILBOX.search(text):
        return Gone(detail)
    # A failure that was already found to be this recipient's needs no second test mail.
    if detail == notification.detail or not _fails_for_all(error):
        return TryLater(detail)
    return _server_down(error)


def _server_down(error: Exception) -> ServerDown:
    # Log only the first line: the rest of a provider's error quotes the email.
    logger.warning("Mail cannot be sent: %s: %s", type(error).__name__, str(error).partition("\n")[0])
    return ServerDown("Our mail server is not taking mail.")


def _fails_for_all(error: Exception) -> bool:
    """Sends a test mail to our own address, and returns whether it fails in the same way.

    The reply alone cannot tell: a server gives the same codes for its own faults as for one recipient's, and may quote
    text that the recipient controls.
    """
    sender, headers = settings.DEFAULT_FROM_EMAIL, {"Auto-Submitted": "auto-generated"}
    address = _bounce_address(_TEST_MAIL_ID)
    if _by_smtp():
        headers["From"], sender = sender, address
    other = _submit(EmailMessage("Perudo: delivery test", "No answer is needed.", sender, [address], headers=headers))
    return other is not None and type(other) is type(error) and _reply(other)[0] == _reply(error)[0]


def _reply(error: Exception) -> tuple[int, str]:
    """The SMTP reply, or a provider's HTTP status with no text. The code is 0 if there was no reply."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        code, text = next(iter(error.recipients.values()))
    elif isinstance(error, smtplib.SMTPDataError) and isinstance(error.smtp_error, bytes):
        code, text = error.smtp_code, error.smtp_error
    else:
        code, text = getattr(error, "status_code", None) or 0, b""
    return code, text.decode(errors="replace")


def _lines(part: Part) -> list[str]:
    if isinstance(part, Block):
        return [f"{line}:" if part.style == "label" else line for line in part.lines]
    if isinstance(part, Buttons):
        return [f"{label}:\n{url}" for label, url in part.links if not url.startswith("mailto:")]
    return [f"{label}: {' '.join(map(str, dice))}" for label, dice in part.rows]
