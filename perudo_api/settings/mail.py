"""Sending and receiving mail."""

from email.utils import formataddr, parseaddr

from perudo_api.common import environment
from perudo_api.settings import site

MAIL_DOMAIN = environment.mail_domain(site.BASE_URL)
MAIL_ACCOUNT = environment.mail_account()
MAIL_DAILY_LIMIT = environment.number("PERUDO_MAIL_DAILY_LIMIT", 0, 1_000_000, default=0)
_address = MAIL_ACCOUNT.address if MAIL_ACCOUNT else f"perudo@{MAIL_DOMAIN}"
DEFAULT_FROM_EMAIL = environment.text("PERUDO_MAIL_FROM", formataddr((site.SITE_NAME, _address)))
CONTACT_ADDRESS = parseaddr(DEFAULT_FROM_EMAIL)[1]
MAIL_WEBHOOK_SECRET = environment.text("PERUDO_MAIL_WEBHOOK_SECRET")
EMAIL_TIMEOUT = 20
globals().update(environment.mail_backend())
SMTP_CERTIFICATE = environment.text("PERUDO_SMTP_CERTIFICATE")
