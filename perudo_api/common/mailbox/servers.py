"""Reading the URLs of a mail account's IMAP and SMTP servers."""

import re
from dataclasses import dataclass, field, replace
from ipaddress import ip_address
from typing import Literal
from urllib.parse import SplitResult, unquote, urlsplit

Cause = Literal["url", "host", "tls", "password", "folder", "refused", "lost"]
Security = Literal["tls", "starttls", "none"]

IMAP_PORTS = {"imaps": 993, "imap+ssl": 993, "imap+tls": 143, "imap": 143}
SMTP_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465, "smtp+ssl": 465}
MAX_NAME_FOR_PLUS = 36  # With "+play-" and its secret, the part before the @ then fits in 64 characters.
_ENCODE = "Percent-encode any / ? # in a password."
_ADDRESS = re.compile(r"[a-z0-9_.+'-]{1,64}@[a-z0-9-]+(\.[a-z0-9-]+)+", re.IGNORECASE)


class MailboxError(Exception):
    """The text is for the operator. It says what is wrong and what to do, and never holds the password."""

    def __init__(self, cause: Cause, problem: str, fix: str) -> None:
        super().__init__(f"{problem} {fix}")
        self.cause, self.problem, self.fix = cause, problem, fix


@dataclass(frozen=True, slots=True)
class Server:
    host: str
    port: int
    security: Security
    user: str
    password: str = field(repr=False)
    folder: str = "INBOX"  # Where IMAP finds new mail.

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


@dataclass(frozen=True, slots=True)
class Account:
    address: str
    imap: Server
    plus: bool  # Whether the provider delivers NAME+ANYTHING@ to NAME@.


def parse_imap_url(url: str, smtp: Server | None = None) -> Server:
    """A URL with no name and password takes those of `smtp`. Only a server on this machine is used without TLS."""
    parts, server = _parse(url, "PERUDO_IMAP_URL", IMAP_PORTS, "imaps://NAME:PASSWORD@HOST")
    if "@" in parts.path + parts.query + parts.fragment:  # What was read as the host is a part of the password.
        raise MailboxError("url", "PERUDO_IMAP_URL has a bad host or port.", _ENCODE)
    security: Security = "starttls"
    if parts.scheme == "imap+ssl" or server.port == 993 or (parts.scheme == "imaps" and server.port != 143):
        security = "tls"
    elif parts.scheme == "imap" and _is_loopback(server.host):
        security = "none"
    if smtp and not server.password:
        server = replace(server, user=server.user or smtp.user, password=smtp.password)
    if not (server.user and server.password):
        raise MailboxError("url", "PERUDO_IMAP_URL has no name or no password.", "Write imaps://NAME:PASSWORD@HOST.")
    return replace(server, security=security, folder=unquote(parts.path).strip("/") or "INBOX")


def parse_smtp_url(url: str) -> Server:
    parts, server = _parse(url, "PERUDO_EMAIL_URL", SMTP_PORTS, "smtp+tls://NAME:PASSWORD@HOST")
    # `smtps` means TLS from the first byte to some tools and STARTTLS to others. The port tells which is meant.
    if parts.scheme == "smtp+ssl" or (parts.scheme == "smtps" and server.port not in (25, 587)):
        return replace(server, security="tls")
    return server if parts.scheme == "smtp" else replace(server, security="starttls")


def is_mailbox_address(text: str) -> bool:
    return bool(_ADDRESS.fullmatch(text))


def plus_address(address: str, tag: str) -> str:
    name, _, domain = address.rpartition("@")
    return f"{name}+{tag}@{domain}"


def _parse(url: str, setting: str, ports: dict[str, int], example: str) -> tuple[SplitResult, Server]:
    try:
        parts = urlsplit(url.strip())
        port = parts.port
    except ValueError:
        raise MailboxError("url", f"{setting} has a bad host or port.", _ENCODE) from None
    if parts.scheme not in ports:
        schemes = " or ".join(f"{scheme}://" for scheme in ports)
        raise MailboxError("url", f"{setting} must be a URL that begins with {schemes}.", f"Write {example}.")
    if not parts.hostname:
        raise MailboxError("url", f"{setting} must name a host, as {example} does.", _ENCODE)
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    return parts, Server(parts.hostname, port or ports[parts.scheme], "none", user, password)


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
