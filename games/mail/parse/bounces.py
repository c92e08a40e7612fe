"""Reading a bounce: a delivery report (RFC 3464), or the plain text that Exim, qmail, Yahoo and others send."""

import re
from dataclasses import dataclass

from games.mail.parse.body import body_lines
from games.mail.parse.decoding import decoded_text
from games.mail.parse.mime import MAX_RECIPIENTS, Fields, Part, addresses, read_fields, sender
from games.mail.parse.quotes import MARKERS
from games.mail.parse.subjects import DEFAULT_SITE_NAME, is_bounce_subject, is_reply_subject, subject_of
from perudo_api.common.bounce_reasons import MAX_REASON_CHARS, STATUS, means_no_such_mailbox

MAX_REPORT_CHARS = 100_000
REPORT_TYPES = ("message/delivery-status", "message/global-delivery-status")
NULL_RETURN_PATH = re.compile(r"<\s*>|<?mailer-daemon\b|$", re.IGNORECASE)

_MAIL_SERVER = re.compile(r"(?:mailer-daemon|postmaster)@", re.IGNORECASE)
_FAILURE = re.compile(
    r"(?:not|n't|unable to|never) (?:be |been |able to )?(?:deliver|reach|pass)|undeliver|deliver(?:y|ed).{0,60} fail"
    r"|permanent (?:fatal )?(?:error|failure)|failed (?:recipient|address)|не (?:может быть |было )?доставлено",
    re.IGNORECASE,
)
_DELAY = re.compile(
    r"not yet been delivered|(?:been|is) (?:delayed|postponed)|will (?:continue|keep|be retried|retry)"
    r"|(?:just|only) a warning|warning (?:message )?only",
    re.IGNORECASE,
)
# Where the copy of our own mail begins. Players choose some of its text, so it must not be read as the reason.
_COPY = re.compile(
    r"\s*+(?:>(?!>>)|(?:received|return-path|dkim-signature|mime-version|reply-to):)"
    r"|.{0,100}?(?:copy of (?:the|your)|(?:message|headers?|text) follows?\b|below this line"
    r"|-- ?(?:original|forwarded|returned|unsent) (?:message|mail)|" + "|".join(map(re.escape, MARKERS.values())) + ")",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Bounce:
    """`hard` means that the mailbox plainly does not exist. `status` is empty if the bounce gives none."""

    recipients: tuple[str, ...]
    status: str
    hard: bool


def read_bounce(message: Part, site_name: str = DEFAULT_SITE_NAME) -> Bounce | None:
    """Return the failure that a mail reports. If any failure is hard, only the hard failures' addresses are listed."""
    report = next((part for part in message.walk() if part.type in REPORT_TYPES), None)
    text = decoded_text(report)[:MAX_REPORT_CHARS] if report else ""
    if not text.strip():
        return _plain_bounce(message, site_name)
    blocks = "\n".join(map(str.rstrip, text.splitlines())).split("\n\n")
    failed = [f for f in map(read_fields, blocks) if _value(f, "action").startswith(("failed", "failure", "error"))]
    if not failed:
        return None
    # With one recipient, the text for people can only be about that one.
    notice = _notice(message, site_name) if len(failed) == 1 else ""
    failures = [_failure(fields, notice) for fields in failed]
    worst = max(failures, key=lambda failure: failure.hard)
    alike = (address for failure in failures if failure.hard == worst.hard for address in failure.recipients)
    return Bounce(tuple(dict.fromkeys(alike))[:MAX_RECIPIENTS], worst.status, worst.hard)


def is_server_notice(message: Part, site_name: str = DEFAULT_SITE_NAME) -> bool:
    """Whether a mail server wrote it, about a failure or a delay. A person may also write as postmaster."""
    subject = subject_of(message)
    if "x-failed-recipients" in message.fields or is_bounce_subject(subject):
        return True
    null_path = any(map(NULL_RETURN_PATH.match, message.fields.get("return-path", ())))
    if not (null_path or (_MAIL_SERVER.match(sender(message)) and not is_reply_subject(subject))):
        return False
    notice = _notice(message, site_name)
    return bool(_FAILURE.search(notice) or means_no_such_mailbox(notice))


def _value(fields: Fields, name: str) -> str:
    return fields.get(name, [""])[0].lower()


def _failure(fields: Fields, notice: str) -> Bounce:
    named = [fields.get(name, [""])[0] for name in ("original-recipient", "final-recipient")]
    recipients = tuple(address for value in named for address in addresses(value))
    status = _value(fields, "status")
    reason = f"{status} {_value(fields, 'diagnostic-code') or notice}"
    return Bounce(recipients, _first_status(status), means_no_such_mailbox(reason))


def _plain_bounce(message: Part, site_name: str) -> Bounce | None:
    if not is_server_notice(message, site_name) or _DELAY.search(notice := _notice(message, site_name)):
        return None
    named = message.header("x-failed-recipients") or ",".join(re.split(r"[\s<>()\[\]\"]+|[.:]+(?:\s|$)", notice))
    recipients = tuple(dict.fromkeys(addresses(named)))[:MAX_RECIPIENTS]
    return Bounce(recipients, _first_status(notice), means_no_such_mailbox(notice))


def _notice(message: Part, site_name: str) -> str:
    """Return the server's own words, on one line. A quoted subject is left out, since a player chose part of it."""
    lines = []
    for line in "\n".join(body_lines(message))[:MAX_REASON_CHARS].splitlines():
        if any(start in line.casefold() for start in ("subject:", f"{site_name.casefold()}:")):
            continue
        copy = _COPY.match(line)
        lines.append(copy[0] if copy else line)
        if copy:
            break
    return " ".join(" ".join(lines).split())


def _first_status(text: str) -> str:
    return found[0] if (found := STATUS.search(text)) else ""
