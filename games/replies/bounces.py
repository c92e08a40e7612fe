"""Reading a delivery report (RFC 3464)."""

import re
from dataclasses import dataclass

from games.replies.decoding import decoded_text
from games.replies.headers import MAX_RECIPIENTS, addresses
from games.replies.mime import Fields, Part, read_fields

MAX_REPORT_CHARS = 100_000
REPORT_TYPES = ("message/delivery-status", "message/global-delivery-status")

# RFC 3463 and 7505: no such mailbox, no such domain, bad syntax, moved away, takes no mail, disabled.
_BAD_ADDRESS = ("5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1")
# Some servers give one of these for everything, and say what happened only in words.
_VAGUE = ("", "5.0.0", "5.1.0", "5.3.0", "5.4.4", "5.5.0")
_NO_SUCH_ADDRESS = re.compile(
    r"(?:no such|unknown|invalid) (?:user|recipient|mailbox)|(?:user|recipient) (?:unknown|not found)"
    r"|(?:user|account|mailbox|address) does(?: not|n't) exist|(?:domain|domain name|host) not found"
)
_OTHER_CAUSE = re.compile(r"sender|spam|policy|block|quota|\bfull\b|\brate\b|too (?:large|big|many)|temporar")
_STATUS = re.compile(r"(?<![\d.])[245]\.[0-9]{1,3}\.[0-9]{1,3}(?!\.?\d)")


@dataclass(frozen=True, slots=True)
class Bounce:
    """`hard` means that the address itself is bad for good."""

    recipients: tuple[str, ...]
    status: str
    hard: bool


def read_bounce(message: Part) -> Bounce | None:
    """Return the failure in a report. Of several, a hard one comes first, and only with the addresses it befell."""
    report = next((part for part in message.walk() if part.type in REPORT_TYPES), None)
    if report is None:
        return None
    blocks = "\n".join(map(str.rstrip, decoded_text(report)[:MAX_REPORT_CHARS].splitlines())).split("\n\n")
    failures = [_failure(f) for f in map(read_fields, blocks) if _value(f, "action").startswith("failed")]
    if not failures:
        return None
    worst = max(failures, key=lambda failure: failure.hard)
    alike = (address for failure in failures if failure.hard == worst.hard for address in failure.recipients)
    return Bounce(tuple(dict.fromkeys(alike))[:MAX_RECIPIENTS], worst.status, worst.hard)


def _value(fields: Fields, name: str) -> str:
    return fields.get(name, [""])[0].lower()


def _failure(fields: Fields) -> Bounce:
    named = [fields.get(name, [""])[0] for name in ("original-recipient", "final-recipient")]
    found = _STATUS.search(_value(fields, "status"))
    status = found[0] if found else ""
    return Bounce(
        tuple(address for value in named for address in addresses(value)),
        status,
        _is_hard(status, _value(fields, "diagnostic-code")),
    )


def _is_hard(status: str, diagnostic: str) -> bool:
    said = set(_STATUS.findall(diagnostic)).difference(_VAGUE)
    if status in _VAGUE and said:
        status = min(said)
    if status in _VAGUE:
        return bool(_NO_SUCH_ADDRESS.search(diagnostic)) and not _OTHER_CAUSE.search(diagnostic)
    # Gmail also says 5.2.1 of a mailbox that gets mail too fast.
    return status in _BAD_ADDRESS and not (status == "5.2.1" and _OTHER_CAUSE.search(diagnostic))
