"""Postfix and Dovecot as an ordinary mail provider: TLS, a password for sending, and only one's own address as sender.

Every mailbox is at PLAYERS_DOMAIN, and has a junk folder named JUNK.
"""

from contextlib import contextmanager
from urllib.parse import quote

import trustme
from imapclient import IMAPClient

from tests.support.postfix import PASSWORD, ImapMailbox, Postfix

JUNK = "Unwanted"


class Provider(Postfix):
    """Without `plus`, mail to a plus address is accepted and then bounces."""

    def __init__(self, *, plus=True):
        super().__init__()
        self.delimiter = "+" if plus else ""
        self.submission_port, self.smtps_port, self.imaps_port = self._spare_ports

    @property
    def trust(self):
        """The environment in which a process trusts this provider's certificate, which is for 127.0.0.1."""
        return {"SSL_CERT_FILE": str(self.folder / "authority.pem")}

    def mailbox(self, name):
        return Account(self, name).create()

    def _configure(self):
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.folder / "authority.pem")
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(self.folder / "server.pem")
        (self.folder / "senders").write_text("/^([^+]+@.+)$/ $1\n")  # Each address belongs to the user of that name.
        super()._configure()

    def _templates(self, name):
        [common] = super()._templates(name)
        return [common, common.parent / "provider" / name]


class Account(ImapMailbox):
    """A mailbox that a player, or the site, can use."""

    password = PASSWORD

    def url(self, scheme, password=PASSWORD):
        provider = self.postfix
        ports = {"imaps": provider.imaps_port, "smtps": provider.smtps_port, "smtp+tls": provider.submission_port}
        return f"{scheme}://{quote(self.address)}:{quote(password)}@127.0.0.1:{ports.get(scheme, provider.imap_port)}"

    @property
    def settings(self):
        """The environment of a site that uses this mailbox."""
        plus = {"PERUDO_MAIL_PLUS": "on" if self.postfix.delimiter else "off"}
        urls = {"PERUDO_IMAP_URL": self.url("imaps"), "PERUDO_EMAIL_URL": self.url("smtp+tls")}
        return urls | plus | self.postfix.trust

    @contextmanager
    def client(self):
        """The owner's own mail program."""
        with IMAPClient("127.0.0.1", self.postfix.imap_port, ssl=False, timeout=30) as client:
            client.login(self.address, PASSWORD)
            yield client

    def put(self, raw, folder="INBOX", flags=(), received=None):
        with self.client() as client:
            client.append(folder, raw, flags, received)

    def contents(self, folder="INBOX"):
        """Return each mail's bytes and its set of flags, oldest first, changing nothing."""
        with self.client() as client:
            client.select_folder(folder, readonly=True)
            mails = client.fetch(client.search(), ["BODY.PEEK[]", "FLAGS"]).values()
        return [(mail[b"BODY[]"], {flag.decode() for flag in mail[b"FLAGS"]} - {"\\Recent"}) for mail in mails]
