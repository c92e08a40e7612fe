"""Reading the answers of SMTP servers and mail providers.

Anymail's exceptions are compared by name, so that it is imported only when it is configured.
"""

import re
import smtplib
from typing import Any

from django.core.mail import EmailMessage

from perudo_api.common.bounce_reasons import means_no_such_mailbox
from perudo_api.common.mailbox.refusals import plain_text
from perudo_api.outbox.account_mail import TAG
from perudo_api.outbox.errors import Bounced, Gone, Undelivered

MAX_LOGGED_CHARS = 1000

# Matched only at the start, since a relay may go on to quote the recipient's own server.
_ABOUT_US = re.compile(r"(?:[45]\.[\d.]+ )?(?:<[^<>]*>: )?(?:helo command|client host|sender address) rejected", re.I)
_MAILBOX_NAME = re.compile(r"[^\s<>'\"@]{1,64}@")


class NotAccepted(Exception):
    """A provider has answered without taking the mail, and Anymail has raised nothing."""

    def __init__(self, status: Any) -> None:
        response = status.esp_response
        super().__init__(f"status {', '.join(sorted(status.status or ()))}: {getattr(response, 'text', response)}")
        self.status_code = getattr(response, "status_code", None)


def require_accepted(message: EmailMessage) -> None:
    status = getattr(message, "anymail_status", None)
    if status and not _accepted(message):
        raise NotAccepted(status)


def provider_id(message: EmailMessage) -> str:
    return next((str(recipient.message_id or "") for recipient in _accepted(message)), "")


def _accepted(message: EmailMessage) -> list[Any]:
    """Our one recipient can have two statuses, since a provider answers with the punycode form of a domain."""
    status = getattr(message, "anymail_status", None)
    return [
        recipient
        for recipient in (status.recipients.values() if status else ())
        if recipient.status in ("sent", "queued") or (recipient.status == "unknown" and recipient.message_id)
    ]


def recipient_refusal(error: Any) -> Undelivered | None:
    """Return the failure, if the answer is plainly about the recipient's address."""
    if type(error).__name__ == "AnymailRecipientsRefused":
        # Postmark rejects only addresses that it has deactivated. Others also do so for a full mailbox.
        lasting = "invalid" in error.email_message.anymail_status.status or error.esp_name == "Postmark"
        return (Gone if lasting else Bounced)("The mail provider refuses this address.")
    code, text = reply(error)
    if isinstance(error, smtplib.SMTPRecipientsRefused) and code >= 500 and means_no_such_mailbox(text):
        return Gone(f"The mail server said: {code} {text}")
    return None


def blames_us(error: Exception) -> bool:
    """Postfix holds back its refusal of our greeting, host or sender until it is told the recipient."""
    return bool(_ABOUT_US.match(reply(error)[1]))


def is_unwritable_address(error: Exception) -> bool:
    """The address may be the recipient's or one of ours."""
    return isinstance(error, UnicodeError) or type(error).__name__ == "AnymailInvalidAddress"


def reply(error: Exception) -> tuple[int, str]:
    """The SMTP reply, or a provider's HTTP status with no text. The code is 0 if there was no reply."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        code, text = next(iter(error.recipients.values()))
    elif isinstance(error, smtplib.SMTPDataError) and isinstance(error.smtp_error, bytes):
        code, text = error.smtp_code, error.smtp_error
    else:
        code, text = getattr(error, "status_code", None) or 0, b""
    return code, re.sub(TAG, "…", text.decode(errors="replace"))  # Moderators see it, and it may quote a header.


def describe(error: Exception) -> str:
    """Return the whole error on one line for the log, without the names of mailboxes."""
    text = plain_text(error) if isinstance(error, smtplib.SMTPResponseException) else str(error)
    text = " ".join(text.split())[:MAX_LOGGED_CHARS]
    return f"{type(error).__name__}: {_MAILBOX_NAME.sub('…@', text)}"
