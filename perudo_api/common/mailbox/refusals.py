"""What to make of a mail server's refusal. This loads no IMAP library."""

import smtplib

LONGEST_RETRY_FOR_PASSWORD = 300  # In seconds. Providers lock an account after many wrong passwords.


def plain_text(error: object) -> str:
    """Return an error, or a server's reply, as one short line."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        error = smtplib.SMTPResponseException(*next(iter(error.recipients.values())))
    if isinstance(error, smtplib.SMTPResponseException):
        said = error.smtp_error
        error = f"{error.smtp_code} {said.decode(errors='replace') if isinstance(said, bytes) else said}"
    text = " ".join(str(error).split())
    text = text[2:-1] if text.startswith(("b'", 'b"')) else text
    return "".join(filter(str.isprintable, text))[:300].rstrip(".")
