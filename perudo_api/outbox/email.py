"""Renders an email as plain text and HTML, and sends it by SMTP or through a provider's API."""

import logging
import re
import smtplib
from uuid import UUID

from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.template.loader import render_to_string

from perudo_api.outbox.errors import Gone, Refused, TryLater
from perudo_api.outbox.messages import Block, Buttons, Email, Part
from perudo_api.outbox.models import Notification

logger = logging.getLogger(__name__)

_BOUNCE_ADDRESS = re.compile(r"bounce-([0-9a-f]{32})@.+", re.IGNORECASE)
_NO_SUCH_MAILBOX = re.compile(
    r"\b5\.1\.(?:[1236]|10)\b|\b5\.2\.1\b"
    r"|no such (?:user|mailbox)|(?:user|recipient) unknown|unknown (?:user|recipient)",
    re.IGNORECASE,
)
_OUR_FAULT = re.compile(r"\b5\.7\.\d|\b5\.1\.[78]\b|relaying|relay (?:not|access)|authenticat|sender", re.IGNORECASE)


class ServerDown(TryLater):
    """Our own mail server or provider is failing, whatever the recipient."""


def send(notification: Notification, email: Email) -> None:
    headers = _headers(notification, email)
    sender = settings.DEFAULT_FROM_EMAIL
    if settings.EMAIL_BACKEND.endswith("smtp.EmailBackend"):  # A provider reports bounces by webhook instead.
        headers["From"], sender = sender, f"bounce-{notification.pk.hex}@{settings.MAIL_DOMAIN}"
    message = EmailMultiAlternatives(
        " ".join(email.subject.split()),
        as_text(email),
        sender,
        [notification.address],
        headers=headers,
        reply_to=[f"Perudo <{email.reply_to}>"] if email.reply_to else None,
        alternatives=[(as_html(email), "text/html")],
    )
    try:
        message.send()
    except Exception as error:
        raise _classify_error(error) from error
    if status := getattr(message, "anymail_status", None):
        notification.provider_id = str(status.message_id or "")


def bounced_notification(recipient: str) -> Notification | None:
    """Each email has its own unguessable return address, so a bounce identifies its email and cannot be forged."""
    found = _BOUNCE_ADDRESS.fullmatch(recipient)
    return Notification.objects.filter(pk=UUID(found[1])).exclude(address="").first() if found else None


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
    thread = f"<{notification.topic}@{settings.MAIL_DOMAIN}>" if notification.topic else ""
    if ancestors := [message_id for message_id in (thread, email.answers) if message_id]:
        headers |= {"References": " ".join(ancestors), "In-Reply-To": ancestors[-1]}
    if email.unsubscribe:
        headers["List-Unsubscribe"] = f"<{email.unsubscribe[1]}>"
        headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    return headers


def _classify_error(error: Exception) -> Exception:
    """A failure is permanent only if the address is clearly bad. The rest are retried, so a bad setting loses none."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        code, text = next(iter(error.recipients.values()))
        reply = f"{code} {text.decode(errors='replace')}"
        if code < 500 or not _OUR_FAULT.search(reply):
            gone = code >= 500 and _NO_SUCH_MAILBOX.search(reply)
            return (Gone if gone else TryLater)(f"The mail server said: {reply}")
    elif isinstance(error, UnicodeError):
        return Refused("This address cannot be written in a mail.")
    elif type(error).__name__ in ("AnymailRecipientsRefused", "AnymailInvalidAddress"):
        # Compared by name, so that Anymail is imported only when it is configured.
        return Gone("The mail provider refuses this address.")
    # Log only the first line: the rest of a provider's error quotes the email.
    logger.warning("Mail cannot be sent: %s: %s", type(error).__name__, str(error).partition("\n")[0])
    return ServerDown("Our mail server is not taking mail.")


def _lines(part: Part) -> list[str]:
    if isinstance(part, Block):
        return [f"{line}:" if part.style == "label" else line for line in part.lines]
    if isinstance(part, Buttons):
        return [f"{label}:\n{url}" for label, url in part.links if not url.startswith("mailto:")]
    return [f"{label}: {' '.join(map(str, dice))}" for label, dice in part.rows]
