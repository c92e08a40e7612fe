"""Debian's Postfix and Dovecot on loopback, with a private configuration, no DNS and no relaying out.

Postfix passes PLAYERS_DOMAIN to Dovecot, and MAIL_DOMAIN to Perudo. It accepts mail for any mailbox, and returns a
bounce when Dovecot has none of that name.
"""

import imaplib
import os
import shutil
import smtplib
import socket
import subprocess
import tempfile
from contextlib import ExitStack, suppress
from email import message_from_bytes, policy
from pathlib import Path

import psutil
import pytest

from tests.support.mail import Mail
from tests.support.system import System, alive, eventually, free_port

PLAYERS_DOMAIN, MAIL_DOMAIN = "inbox.test", "play.test"

_MASTER, _DOVECOT = Path("/usr/lib/postfix/sbin/master"), Path("/usr/sbin/dovecot")
_PROGRAMS = _MASTER, _DOVECOT, Path("/usr/lib/dovecot/imap"), Path("/usr/lib/dovecot/lmtp")
_TEMPLATES = Path(__file__).parent.parent / "data" / "postfix"
_QUEUES = "active bounce corrupt defer deferred flush hold incoming maildrop private public saved trace"
PASSWORD = "secret"


def require_postfix():
    """Skip the test if this machine cannot run the servers. In CI that is a failure."""
    if not all(program.exists() for program in _PROGRAMS):
        reason = "Debian's postfix, dovecot-imapd and dovecot-lmtpd are not all installed."
    elif os.geteuid() != 0:
        reason = "Postfix starts only as root."
    elif not subprocess.check_output([_DOVECOT, "--version"]).startswith(b"2.3."):
        reason = "The tests' configuration is for Dovecot 2.3."
    else:
        return
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


class Postfix:
    """`pipe` is a service for master.cf, named `perudo`, which takes Perudo's mail in place of its listener."""

    def __init__(self, pipe=""):
        self.pipe = pipe
        self.port, self.imap_port, self.lmtp_port, self.listener_port, *self._spare_ports = _distinct_ports(7)

    def __enter__(self):
        with ExitStack() as stack:
            # Not under pytest's folder, which the servers' own users cannot enter.
            self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="postfix-")))
            self._configure()
            stack.callback(lambda: print(self.log()))
            self._start(stack, [_DOVECOT, "-F", "-c", self.folder / "dovecot.conf"], self.imap_port)
            self._start(stack, [_MASTER, "-c", self.folder / "config"], self.port)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *error):
        self._stack.close()

    def system(self, folder, **settings):
        """Return a System, not yet started, that sends and receives through this Postfix."""
        mail = {"PERUDO_EMAIL_URL": f"smtp://127.0.0.1:{self.port}", "PERUDO_MAIL_DOMAIN": MAIL_DOMAIN}
        system = System(folder, **mail | settings)
        system.smtp_port = self.listener_port
        return system

    def mailbox(self, name):
        return ImapMailbox(self, name).create()

    def log(self):
        return "".join(path.read_text(errors="replace") for path in sorted(self.folder.glob("*.log")))

    def _configure(self):
        self.folder.chmod(0o755)
        owners = {"config": "root", "users": "root", "queue": "root", "queue/pid": "root", "homes": "nobody"}
        owners |= dict.fromkeys(["data", *(f"queue/{name}" for name in _QUEUES.split())], "postfix")
        for name, owner in owners.items():
            (self.folder / name).mkdir()
            (self.folder / name).chmod(0o755)
            shutil.chown(self.folder / name, owner)
        transport = "perudo:" if self.pipe else f"smtp:[127.0.0.1]:{self.listener_port}"
        values = vars(self) | {"players_domain": PLAYERS_DOMAIN, "mail_domain": MAIL_DOMAIN, "transport": transport}
        for name in ("config/main.cf", "config/master.cf", "dovecot.conf"):
            path = self.folder / name
            path.write_text("".join(file.read_text() for file in self._templates(path.name)).format(**values))
            os.utime(path, (0, 0))  # Postfix waits until a file that has just changed is a few seconds old.

    def _templates(self, name):
        return [_TEMPLATES / name]

    def _start(self, stack, command, port):
        with (self.folder / f"{command[0].name}-output.log").open("w") as log:
            process = psutil.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        stack.callback(_stop, process)
        eventually(lambda: _listens(port) or process.poll() is not None)
        assert process.poll() is None, self.log()


class ImapMailbox:
    """A player's mailbox. Until it is created, and after it is deleted, mail to it bounces."""

    def __init__(self, postfix, name):
        self.postfix, self.name, self.address = postfix, name, f"{name}@{PLAYERS_DOMAIN}"
        self._account, self._unread, self._fetched = postfix.folder / "users" / name, [], 0

    def create(self):
        self._account.write_text("".join(f"{name}:{{PLAIN}}{PASSWORD}::::::\n" for name in (self.name, self.address)))
        self._account.chmod(0o644)
        eventually(lambda: self._reply_to_rcpt() == 250)
        return self

    def delete(self):
        self._account.write_text("")
        eventually(lambda: self._reply_to_rcpt() == 550)

    def new(self):
        """Return the mails that neither this nor `wait` has returned yet, oldest first."""
        self._fetch()
        mails, self._unread = self._unread, []
        return mails

    def wait(self, wanted=lambda mail: True):
        """Return the oldest new mail that is wanted, once there is one. The others stay new."""
        mail = eventually(lambda: self._fetch() or next(filter(wanted, self._unread), None))
        self._unread.remove(mail)
        return mail

    def send(self, raw):
        """Submit a mail to Postfix, for the addresses in its To header."""
        recipients = [to.addr_spec for to in message_from_bytes(raw, policy=policy.default)["To"].addresses]
        with smtplib.SMTP("127.0.0.1", self.postfix.port, f"laptop.{PLAYERS_DOMAIN}", timeout=30) as connection:
            connection.sendmail(self.address, recipients, raw)

    def _reply_to_rcpt(self):
        with smtplib.LMTP("127.0.0.1", self.postfix.lmtp_port, "test", timeout=30) as connection:
            connection.ehlo()
            connection.mail("")
            return connection.rcpt(self.address)[0]

    def _fetch(self):
        with imaplib.IMAP4("127.0.0.1", self.postfix.imap_port, timeout=30) as connection:
            connection.login(self.name, PASSWORD)
            count = int(connection.select(readonly=True)[1][0])
            for number in range(self._fetched + 1, count + 1):
                raw = connection.fetch(str(number), "(BODY.PEEK[])")[1][0][1]
                assert not raw.startswith(b"Return-Path: <>"), f"A player's mail has bounced:\n{raw.decode()}"
                self._unread.append(Mail(raw))
            self._fetched = count


def _distinct_ports(count):
    ports = set()
    while len(ports) < count:
        ports.add(free_port())
    return ports


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _stop(process):
    if process.poll() is None:
        children = process.children(recursive=True)
        process.terminate()
        process.wait(30)
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.kill()
        eventually(lambda: not any(map(alive, children)))
