"""The servers of well-known mail providers, and what each needs before a program can sign in."""

from typing import NamedTuple


class Provider(NamedTuple):
    imap: str
    smtp: str
    advice: str = ""
    known: bool = True


_APP_PASSWORD = "{} needs an app password, and not the account's own. Make one in the account's security settings."
_TURN_ON_IMAP = " Also turn on IMAP in its mail settings."
_GMAIL = "Gmail needs an app password: turn on 2-Step Verification, and make one at myaccount.google.com/apppasswords."
_TWO_FACTORS = "If the account has a second factor, give an app password."

# Port 587 is chosen where a provider documents it, since hosts block 465 more often.
_PROVIDERS = {
    "gmail.com googlemail.com": Provider("imap.gmail.com", "smtp.gmail.com", _GMAIL),
    "yahoo.com yahoo.co.uk ymail.com": Provider(
        "imap.mail.yahoo.com", "smtp.mail.yahoo.com", _APP_PASSWORD.format("Yahoo")
    ),
    "aol.com": Provider("imap.aol.com", "smtp.aol.com:465", _APP_PASSWORD.format("AOL")),
    "icloud.com me.com mac.com": Provider("imap.mail.me.com", "smtp.mail.me.com", _APP_PASSWORD.format("iCloud")),
    "fastmail.com fastmail.fm": Provider("imap.fastmail.com", "smtp.fastmail.com", _APP_PASSWORD.format("Fastmail")),
    "yandex.ru yandex.com ya.ru": Provider(
        "imap.yandex.com", "smtp.yandex.com:465", _APP_PASSWORD.format("Yandex") + _TURN_ON_IMAP
    ),
    "mail.ru inbox.ru list.ru bk.ru": Provider("imap.mail.ru", "smtp.mail.ru:465", _APP_PASSWORD.format("Mail.ru")),
    "gmx.com": Provider("imap.gmx.com", "mail.gmx.com", _TWO_FACTORS + _TURN_ON_IMAP),
    "gmx.net gmx.de": Provider("imap.gmx.net", "mail.gmx.net", _TWO_FACTORS + _TURN_ON_IMAP),
    "web.de": Provider("imap.web.de", "smtp.web.de", _TWO_FACTORS + _TURN_ON_IMAP),
    "zoho.com zohomail.com": Provider("imap.zoho.com", "smtp.zoho.com", _TWO_FACTORS + _TURN_ON_IMAP),
    "mailbox.org": Provider("imap.mailbox.org", "smtp.mailbox.org", _TWO_FACTORS),
    "posteo.de posteo.net": Provider("posteo.de", "posteo.de", _TWO_FACTORS),
}
_UNUSABLE = {
    "outlook.com hotmail.com hotmail.co.uk live.com msn.com": "Microsoft lets programs sign in only by OAuth.",
    "proton.me protonmail.com pm.me": "Proton's own servers have no IMAP.",
    "tuta.com tutanota.com": "Tuta has no IMAP.",
}


def provider_of(address: str) -> Provider:
    """For a domain that is not listed, return the usual names."""
    domain = address.rpartition("@")[2].lower()
    for domains, provider in _PROVIDERS.items():
        if domain in domains.split():
            return provider
    advice = f"The servers' names are a guess: your provider's help pages have them. {_TWO_FACTORS}"
    return Provider(f"imap.{domain}", f"smtp.{domain}", advice, known=False)


def why_unusable(address: str) -> str:
    domain = address.rpartition("@")[2].lower()
    return next((reason for domains, reason in _UNUSABLE.items() if domain in domains.split()), "")
