"""Signing in to a mail account's servers, with verified TLS, and with errors that name their cause."""

import imaplib
import logging
import smtplib
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from imapclient import IMAPClient
from imapclient.exceptions import CapabilityError

from perudo_api.common.mailbox.refusals import plain_text
from perudo_api.common.mailbox.servers import MailboxError, Server

TIMEOUT_SECONDS = 20

_JUNK_NAMES = {"junk", "spam", "junk email", "junk e-mail", "junk mail", "bulk", "bulk mail", "спам"}
_CHECK_SCHEME = "Check the URL's scheme and port: imaps for 993, imap+tls for 143, smtps for 465, smtp+tls for 587."

logging.getLogger("imapclient").setLevel(logging.WARNING)  # Below this, it logs passwords and whole mails.


@contextmanager
def imap_session(server: Server, timeout: float = TIMEOUT_SECONDS) -> Iterator[IMAPClient]:
    """Yield a client that is signed in. Any failure of the server, also later on, is raised as a MailboxError."""
    with _explained(server):
        tls = ssl.create_default_context()
        client = IMAPClient(server.host, server.port, ssl=server.security == "tls", ssl_context=tls, timeout=timeout)
        try:
            client.normalise_times = False
            if server.security == "starttls":
                client.starttls(tls)
            _sign_in(client, server)
            yield client
            client.logout()
        finally:
            with suppress(OSError):
                client.shutdown()


@contextmanager
def smtp_session(server: Server, greeting: str, timeout: float = TIMEOUT_SECONDS) -> Iterator[smtplib.SMTP]:
    """Like `imap_session`. `greeting` is the domain that we give in EHLO."""
    with _explained(server):
        tls = ssl.create_default_context()
        if server.security == "tls":
            client: smtplib.SMTP = smtplib.SMTP_SSL(server.host, server.port, greeting, timeout=timeout, context=tls)
        else:
            client = smtplib.SMTP(server.host, server.port, greeting, timeout)
        with client:
            if server.security == "starttls":
                client.starttls(context=tls)
            if server.user and server.password:
                try:
                    client.login(server.user, server.password)
                except smtplib.SMTPAuthenticationError as error:
                    raise _wrong_password(server, error) from None
                except UnicodeError:
                    problem = "Perudo cannot sign in by SMTP with a name or password that has letters outside ASCII."
                    raise MailboxError("password", problem, "Use an app password, or change the password.") from None
            yield client


def folders_to_read(client: IMAPClient, server: Server) -> list[str]:
    """Return the folder of new mail, and then the junk folders."""
    junk = []
    for flags, delimiter, name in client.list_folders():
        marks, leaf = {flag.lower() for flag in flags}, name.rpartition((delimiter or b"/").decode())[2]
        if (b"\\junk" in marks or leaf.lower() in _JUNK_NAMES) and not marks & {b"\\noselect", b"\\nonexistent"}:
            junk.append(name)
    return list(dict.fromkeys([server.folder, *junk]))


def check_mailbox(server: Server) -> list[str]:
    """Sign in and open the folder, changing nothing. Return the folders in which replies are looked for."""
    with imap_session(server, timeout=10) as client:
        open_folder(client, server.folder, readonly=True)
        return folders_to_read(client, server)


def open_folder(client: IMAPClient, folder: str, *, readonly: bool = False) -> dict[bytes, Any]:
    try:
        return dict(client.select_folder(folder, readonly))
    except imaplib.IMAP4.error as error:
        if (
            type(error) is imaplib.IMAP4.abort
        ):  # The connection is lost. Its subclass means that the folder is read-only.
            raise
        problem = f"The mailbox's folder {folder!r} cannot be opened: {plain_text(error)}."
        raise MailboxError("folder", problem, "Correct or remove the folder after the host in the IMAP URL.") from None


def _sign_in(client: IMAPClient, server: Server) -> None:
    try:
        if (server.user + server.password).isascii() and (server.user + server.password).isprintable():
            client.login(server.user, server.password)
        else:
            client.plain_login(server.user, server.password)
    except imaplib.IMAP4.error as error:
        if isinstance(error.__context__, imaplib.IMAP4.abort):
            raise error.__context__ from None
        raise _wrong_password(server, error) from None


def _wrong_password(server: Server, error: Exception) -> MailboxError:
    spaces = " The password begins or ends with a space." * (server.password != server.password.strip())
    return MailboxError(
        "password",
        f"{server} refuses the name or the password: {plain_text(error).replace(server.password, '…')}.{spaces}",
        "Correct the name or password. Many providers want an app password, and IMAP turned on in their settings.",
    )


@contextmanager
def _explained(server: Server) -> Iterator[None]:
    try:
        yield
    except ssl.SSLCertVerificationError as error:
        problem = f"The TLS certificate of {server} is not trusted: {plain_text(error.verify_message)}."
        fix = "Use the host name that is in the certificate. For an authority of your own, set SSL_CERT_FILE."
        raise MailboxError("tls", problem, fix) from None
    except (ssl.SSLError, CapabilityError, smtplib.SMTPNotSupportedError) as error:
        problem = f"{server} does not offer TLS or signing in as the URL says: {plain_text(error)}."
        raise MailboxError("tls", problem, _CHECK_SCHEME) from None
    except (socket.gaierror, UnicodeError):
        raise MailboxError("host", f"The host {server.host} is not found.", "Check its spelling.") from None
    except (imaplib.IMAP4.abort, smtplib.SMTPServerDisconnected, TimeoutError) as error:
        raise MailboxError("host", f"{server} does not answer: {plain_text(error)}.", _CHECK_SCHEME) from None
    except (imaplib.IMAP4.error, smtplib.SMTPException) as error:
        raise MailboxError(
            "refused", f"{server} refuses: {plain_text(error)}.", "Check the account's settings."
        ) from None
    except OSError as error:
        fix = "Correct the host and port, and see that no firewall is in the way."
        raise MailboxError("host", f"{server} cannot be reached: {plain_text(error.strerror or error)}.", fix) from None
