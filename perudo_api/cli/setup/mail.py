"""The questions about the mailbox, which is saved only after a mail has gone through it. Django must be loaded."""

import email.utils
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parseaddr
from functools import partial
from urllib.parse import quote, urlsplit

from django.conf import settings

from perudo_api.cli.setup.interview import BadAnswer, Interview, bare_address
from perudo_api.cli.setup.providers import provider_of, why_unusable
from perudo_api.common import environment
from perudo_api.common.data_folder import LocalError
from perudo_api.common.mailbox.round_trip import prove_round_trip
from perudo_api.common.mailbox.servers import MailboxError, Server, is_mailbox_address, parse_imap_url, parse_smtp_url

IMAP, SMTP, SENDER, PLUS = "PERUDO_IMAP_URL", "PERUDO_EMAIL_URL", "PERUDO_MAIL_FROM", "PERUDO_MAIL_PLUS"

_WHAT_FOR = """An ordinary mailbox sends the invitations and turns, and takes the players' replies. Its other mail is
left alone, but a new one is best."""


@dataclass
class _Answers:
    """After a failed test, these are the defaults, so that only the wrong one need be typed again."""

    address: str = ""
    imap: str = ""
    smtp: str = ""
    user: str = ""
    password: str = ""


def ask(interview: Interview, saved: Mapping[str, str], site_name: str) -> dict[str, str]:
    """Return the settings to save. `saved` has those that are in the file now."""
    account = settings.MAIL_ACCOUNT
    if account and not interview.has("mailbox") and environment.text(IMAP) != saved.get(IMAP):
        try:
            return _proved(account.address, {name: environment.text(name) for name in (IMAP, SMTP, SENDER)})
        except MailboxError as error:
            raise LocalError(f"The mailbox that your environment names does not work. {error}") from None
    interview.explain(f"{_WHAT_FOR} {_what_skipping_does(saved)}", before="mailbox")
    earlier = _Answers()
    while answers := _ask_for(earlier, interview):
        try:
            return _proved(answers.address, _settings_of(answers, site_name))
        except MailboxError as error:
            if not interview.asks:
                raise LocalError(str(error)) from None
            print(f"  {error}\n\nCorrect an answer, or type `skip`.")
        earlier = answers
    return _renamed_sender(saved, site_name)


def _what_skipping_does(saved: Mapping[str, str]) -> str:
    if settings.MAIL_ACCOUNT:
        return (
            f"With `skip`, the site keeps {settings.MAIL_ACCOUNT.address}.\n"
            "To change its password or servers, type that address. If you type another, replies to it are not read."
        )
    if SMTP in saved:
        return f"It replaces {SMTP}, which `skip` keeps."
    return "With `skip`, the site sends no mail until you run this again."


def _defaults_for(address: str, interview: Interview) -> _Answers:
    """Offer the present values for the site's own mailbox, and the provider's for another."""
    if (account := settings.MAIL_ACCOUNT) and account.address == address:
        imap, smtp = (_without_credentials(environment.text(name)) for name in (IMAP, SMTP))
        return _Answers(address, imap, smtp, account.imap.user, account.imap.password)
    provider = provider_of(address)
    if not (provider.known or interview.asks or (interview.has("imap") and interview.has("smtp"))):
        raise LocalError(f"The provider of {address} is not known, so give --imap and --smtp.")
    interview.explain(provider.advice, before="mail-password")
    return _Answers(address, provider.imap, provider.smtp, user=address)


def _without_credentials(url: str) -> str:
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


def _ask_for(earlier: _Answers, interview: Interview) -> _Answers | None:
    """Return None if the mailbox is skipped."""
    if not (address := interview.ask("mailbox", "The mailbox's address", _clean_address, earlier.address or "skip")):
        return None
    answers = earlier if address == earlier.address else _defaults_for(address, interview)
    answers.imap = interview.ask("imap", "Its IMAP server", partial(_clean_server, parse_imap_url), answers.imap)
    answers.smtp = interview.ask("smtp", "Its SMTP server", partial(_clean_server, parse_smtp_url), answers.smtp)
    answers.user = interview.ask("mail-user", "The name to sign in with", str, answers.user)

    def clean_password(answer: str) -> str:
        if not (password := answer or answers.password):
            raise BadAnswer("Give the mailbox's password.")
        return password

    question = "Its password (Enter keeps it)" if answers.password else "Its password (not shown)"
    answers.password = interview.ask_password("mail-password", question, clean_password)
    return answers


def _clean_address(answer: str) -> str:
    if answer.lower() in ("skip", "none", "no"):
        return ""
    address = bare_address(answer).lower()
    if not is_mailbox_address(address):
        raise BadAnswer("Write it like club@example.org, or type `skip`.")
    if reason := why_unusable(address):
        raise BadAnswer(f"{reason} Use a mailbox at another provider.")
    return address


def _clean_server(parse: Callable[[str], Server], answer: str) -> str:
    """A server is `HOST`, `HOST:PORT`, or a URL with no name and password. Return it as such a URL."""
    scheme, _, server = re.sub(r"\s*:\s*", ":", answer).rpartition("://")
    if not scheme:
        scheme = "imaps" if parse is parse_imap_url else "smtps" if server.endswith(":465") else "smtp+tls"
    with suppress(MailboxError):
        if not re.search(r"[@\s]", server) and parse(f"{scheme}://name:password@{server}"):
            return f"{scheme.lower()}://{server}"
    raise BadAnswer("Give the server's host, and its port if that is not the usual one, as in mail.example.org:2525.")


def _settings_of(answers: _Answers, site_name: str) -> dict[str, str]:
    credentials = f"://{quote(answers.user, safe='')}:{quote(answers.password, safe='')}@"
    name, address = parseaddr(environment.text(SENDER))
    if address.lower() == answers.address and name != settings.SITE_NAME:
        sender = environment.text(SENDER)  # The operator has chosen it.
    else:
        sender = "" if answers.user.lower() == answers.address else _sender(site_name, answers.address)
    urls = {IMAP: answers.imap, SMTP: answers.smtp}
    return {setting: url.replace("://", credentials, 1) for setting, url in urls.items()} | {SENDER: sender}


def _renamed_sender(saved: Mapping[str, str], site_name: str) -> dict[str, str]:
    """A sender that bears the site's name changes with it."""
    name, address = parseaddr(saved.get(SENDER, ""))
    return {SENDER: _sender(site_name, address)} if name == settings.SITE_NAME != site_name else {}


def _sender(name: str, address: str) -> str:
    return f'"{email.utils.quote(name)}" <{address}>'


def _proved(address: str, chosen: dict[str, str]) -> dict[str, str]:
    """Send mail through the mailbox, and add the setting that this reveals."""
    print(f"Sending test mail from {address} to itself. This can take a minute.", flush=True)
    smtp = parse_smtp_url(chosen[SMTP])
    trip = prove_round_trip(parse_imap_url(chosen[IMAP], smtp), smtp, address)
    print(f"It arrived after {trip.seconds:.1f} s.")
    if trip.in_junk:
        print("It was in the junk folder, as the site's mail to players may be. Check the domain's SPF and DKIM.")
    if not trip.plus_addresses:
        print("The mailbox has no plus addresses, so replies will be matched by their In-Reply-To header.")
    if not settings.MAIL_DAILY_LIMIT:
        print("Providers lock an account that sends too much. Set PERUDO_MAIL_DAILY_LIMIT below your provider's limit.")
    return chosen | {PLUS: "on" if trip.plus_addresses else "off"}
