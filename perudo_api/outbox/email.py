"""Sending a letter, by SMTP or through a provider.

MERGED: A letter as plain text and as HTML, from the same parts.
"""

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
    """Our own way out is closed, whoever the mail is for."""


def send(notification: Notification, letter: Email) -> None:
    headers = _headers(notification, letter)
    sender = settings.DEFAULT_FROM_EMAIL
    if settings.EMAIL_BACKEND.endswith("smtp.EmailBackend"):  # A provider reports bounces by webhook instead.
        headers["From"], sender = sender, f"bounce-{notification.pk.hex}@{settings.MAIL_DOMAIN}"
    message = EmailMultiAlternatives(
        " ".join(letter.subject.split()),
        as_text(letter),
        sender,
        [notification.address],
        headers=headers,
        reply_to=[f"Perudo <{letter.reply_to}>"] if letter.reply_to else None,
        alternatives=[(as_html(letter), "text/html")],
    )
    try:
        message.send()
    except Exception as error:
        raise _understood(error) from error
    if status := getattr(message, "anymail_status", None):
        notification.provider_id = str(status.message_id or "")


def bounced_notification(recipient: str) -> Notification | None:
    """Each mail has a return address of its own, so a bounce names the mail, and a stranger cannot forge one."""
    found = _BOUNCE_ADDRESS.fullmatch(recipient)
    return Notification.objects.filter(pk=UUID(found[1])).exclude(address="").first() if found else None


def _headers(notification: Notification, letter: Email) -> dict[str, str]:
    headers = {
        "Message-ID": f"<{notification.pk.hex}@{settings.MAIL_DOMAIN}>",  # A retry is the same mail.
        "Auto-Submitted": "auto-generated" if letter.answers is None else "auto-replied",
        "X-Auto-Response-Suppress": "OOF, AutoReply, RN, NRN",
        "Content-Language": letter.language,
    }
    thread = f"<{notification.topic}@{settings.MAIL_DOMAIN}>" if notification.topic else ""
    if ancestors := [message_id for message_id in (thread, letter.answers) if message_id]:
        headers |= {"References": " ".join(ancestors), "In-Reply-To": ancestors[-1]}
    if letter.unsubscribe:
        headers["List-Unsubscribe"] = f"<{letter.unsubscribe[1]}>"
        headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    return headers


def _understood(error: Exception) -> Exception:
    """Blame the recipient only on clear evidence. All else is tried again, so a wrong setting loses nothing."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        code, words = next(iter(error.recipients.values()))
        said = f"{code} {words.decode(errors='replace')}"
        if code < 500 or not _OUR_FAULT.search(said):
            gone = code >= 500 and _NO_SUCH_MAILBOX.search(said)
            return (Gone if gone else TryLater)(f"The mail server said: {said}")
    elif isinstance(error, UnicodeError):
        return Refused("This address cannot be written in a mail.")
    elif type(error).__name__ in (
        "AnymailRecipientsRefused",
        "AnymailInvalidAddress",
    ):  # Anymail is loaded only if set.
        return Gone("The mail provider refuses this address.")
    # Only the first line: a provider's error goes on to quote the mail.
    logger.warning("Mail cannot be sent: %s: %s", type(error).__name__, str(error).partition("\n")[0])
    return ServerDown("Our mail server is not taking mail.")


def as_text(letter: Email) -> str:
    text = ""
    for part in letter.parts:
        if lines := _lines(part):
            text += "\n".join(lines) + ("\n" if part.style == "label" else "\n\n")
    if letter.unsubscribe:
        text += "{}: {}\n".format(*letter.unsubscribe)
    return text.rstrip() + "\n"


def as_html(letter: Email) -> str:
    return render_to_string("outbox/email.html", {"letter": letter})


def _lines(part: Part) -> list[str]:
    if isinstance(part, Block):
        return [f"{line}:" if part.style == "label" else line for line in part.lines]
    if isinstance(part, Buttons):
        return [f"{label}:\n{url}" for label, url in part.links if not url.startswith("mailto:")]
    return [f"{label}: {' '.join(map(str, dice))}" for label, dice in part.rows]
