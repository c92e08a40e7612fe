"""Whether a mail server's refusal plainly says that the mailbox does not exist.

SMTP replies, bounce mails and providers' events are all judged here. It is plain Python, for the mail parser.
"""

import re

STATUS = re.compile(r"(?<![\d.])[245]\.[0-9]{1,3}\.[0-9]{1,3}(?!\.?\d)")
MAX_REASON_CHARS = 10_000

# RFC 3463 and 7505: no such mailbox, no such domain, bad syntax, moved away, takes no mail, disabled. The last is
# Microsoft's, for a recipient that the next server does not know.
_DEAD_STATUSES = {"5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1", "5.1.351"}
# Temporary, policy or security, full, too large, bad sender.
_OTHER_STATUS = re.compile(r"4\.|5\.7\.|5\.2\.[23]$|5\.3\.[14]$|5\.1\.[78]$")

_MAILBOX = r"(?:user(?: ?name|id)?|recipient|mailbox|account|address(?:ee)?)"
_DEAD = re.compile(
    rf"\b(?:no such|unknown|invalid|non-?existent|not a valid) (?:local |e-?mail |or illegal )?{_MAILBOX}"
    rf"|\b{_MAILBOX} (?:name )?(?:is |was |has been )?"
    r"(?:unknown|not (?:found|known|recogni[sz]ed)|(?:disabled or )?discontinued|no longer (?:exists|valid))"
    rf"|\b(?:{_MAILBOX}|domain)(?: that you tried to reach)? does(?: not|n't) exist"
    r"|\b(?:domain|domain name|host) not found|no mailbox here|unroute?able address|not listed in domino"
    r"|user doesn't have an? account|(?:пользователь|ящик|адрес|получатель) не (?:найден|существует)"
)
_OTHER_CAUSE = re.compile(
    r"(?<!to )sender(?! ok)|spam|policy|block|(?:black|deny) ?list|reputation|quota|\bfull\b|\brate\b"
    r"|too (?:large|big|many)|temporar|try(?: again)? later|not found, try again|gr[ae]ylist"
    r"|relaying|relay (?:not|access)|authenticat|\b(?:spf|dkim|dmarc|helo|ptr)\b|reverse (?:dns|host)|client host"
    r"|\b4[25]\d[ -]|переполнен|спам"
)
_NAME = re.compile(r"@|[^\W\d]\.\w|\w\.[^\W\d]")  # In an address, a host name or a URL.


def means_no_such_mailbox(reason: str) -> bool:
    """Any sign of another cause wins, since servers also give 5.1.1 for a block list or a full mailbox."""
    reason = reason[:MAX_REASON_CHARS].lower()
    statuses = set(STATUS.findall(reason))
    words = " ".join(word for word in reason.split() if not _NAME.search(word))
    if any(map(_OTHER_STATUS.match, statuses)) or _OTHER_CAUSE.search(words):
        return False
    return bool(statuses & _DEAD_STATUSES or _DEAD.search(words))
