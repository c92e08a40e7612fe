"""Reading `PERUDO_*` variables. An invalid value stops start-up, with one line that says how to fix it."""

import importlib.util
import os
import re
from collections.abc import Callable
from contextlib import suppress
from email.utils import parseaddr
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from typing import Any
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from psycopg import ProgrammingError
from psycopg.conninfo import conninfo_to_dict

from perudo_api.common.data_folder import DataFolder
from perudo_api.common.mailbox.servers import (
    MAX_NAME_FOR_PLUS,
    SMTP_PORTS,
    Account,
    MailboxError,
    Server,
    is_mailbox_address,
    parse_imap_url,
    parse_smtp_url,
)

_SWITCH = {"on": True, "true": True, "yes": True, "1": True, "off": False, "false": False, "no": False, "0": False}
# If the database's machine disappears without closing its sockets, a query fails after ten seconds.
# `connect_timeout` must exceed the thread pool's STALL_SECONDS, or a heartbeat would fail early and hide the stall.
_TIMEOUTS = {"connect_timeout": 8, "keepalives_idle": 5, "keepalives_interval": 2, "tcp_user_timeout": 10_000}
# The timeout counts for each host. One dead host must take less than STALL_SECONDS, and two must take more.
_SEVERAL_HOSTS = {"connect_timeout": 3, "target_session_attrs": "read-write"}
_HOST_LIST = re.compile(r"(?P<before>[^/]*://(?:[^/?#]*@)?)(?P<hosts>[^/?#@]*,[^/?#@]*)(?P<after>(?:[/?#].*)?)")
_CERTIFICATE_CHECKS = ("required", "optional", "none", "CERT_REQUIRED", "CERT_OPTIONAL", "CERT_NONE")


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def words(name: str) -> list[str]:
    return text(name).lower().replace(",", " ").split()


def networks(name: str) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(word, strict=False) for word in words(name)]
    except ValueError as error:
        raise ImproperlyConfigured(f"{name} must list addresses or networks, such as 10.0.0.0/8: {error}.") from None


def switch(name: str, *, default: bool) -> bool:
    if not (given := text(name)):
        return default
    if given.lower() not in _SWITCH:
        raise ImproperlyConfigured(f"{name} must be on or off, not {given!r}.")
    return _SWITCH[given.lower()]


def number(name: str, least: int, most: int, *, default: int) -> int:
    given = text(name, str(default))
    if not (given.isascii() and given.isdigit() and len(given) < 10 and least <= int(given) <= most):
        raise ImproperlyConfigured(f"{name} must be a whole number from {least} to {most}, not {given!r}.")
    return int(given)


def choice(name: str, *choices: str) -> str:
    """The first choice is the default."""
    if (given := text(name, choices[0]).lower()) not in choices:
        raise ImproperlyConfigured(f"{name} must be one of {', '.join(choices)}, not {given!r}.")
    return given


def url(name: str, *schemes: str) -> str:
    return _checked_url(name, text(name), schemes)


def _checked_url(name: str, given: str, schemes: tuple[str, ...]) -> str:
    """The error does not repeat the value, which may hold a password."""
    scheme, separator, rest = given.partition("://")
    try:
        urlsplit(given).port  # noqa: B018 (raises for a bad one)
    except ValueError:
        raise ImproperlyConfigured(f"{name} has a bad host or port. Percent-encode any / ? # in a password.") from None
    if given and not (separator and scheme.lower() in schemes):
        raise ImproperlyConfigured(f"{name} must be a URL that begins with {' or '.join(f'{s}://' for s in schemes)}.")
    return scheme.lower() + separator + rest


def database(folder: DataFolder) -> dict[str, Any]:
    config: dict[str, Any] = {"NAME": "perudo", "USER": "perudo", "HOST": str(folder.postgres_socket_dir), "PORT": 5432}
    if urls := _postgres_urls("PERUDO_DATABASE_URL"):
        each = [environ.Env.db_url_config(one) for one in urls]
        config = dict(each[0])
        if len(each) > 1:
            ports = [str(one["PORT"]) for one in each]
            config["HOST"] = ",".join(one["HOST"] for one in each)
            config["PORT"] = ",".join(ports) if any(ports[:-1]) else ports[-1]  # One at the end is every host's.
        config["HOST"] = unquote(config["HOST"])  # The folder of a socket, as libpq writes it: %2Frun%2Fpostgresql.
    options = config.get("OPTIONS", {})
    return {
        **config,
        "ENGINE": "perudo_api.common.database",
        # Each thread keeps one connection. A pool would not survive the fork of a Celery worker.
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,
        "LISTEN_URL": _listen_url(),
        "OPTIONS": _TIMEOUTS | host_list_options(config["HOST"] or str(options.get("host", ""))) | options,
    }


def host_list_options(host: str) -> dict[str, Any]:
    """Return the default options that find the primary among several hosts."""
    return _SEVERAL_HOSTS if "," in host else {}


def _postgres_urls(name: str) -> list[str]:
    """Return one URL for each host that the variable lists. Python's parser reads only one host and port."""
    urls = [given] if (given := text(name)) else []
    if parts := _HOST_LIST.fullmatch(given):
        urls = [parts["before"] + host.strip() + parts["after"] for host in parts["hosts"].split(",")]
    return [_checked_url(name, one, ("postgres", "postgresql")) for one in urls]


def _listen_url() -> str:
    name = "PERUDO_DATABASE_LISTEN_URL"
    if not _postgres_urls(name):
        return ""
    scheme, separator, rest = text(name).partition("://")
    try:
        conninfo_to_dict(given := scheme.lower() + separator + rest)
    except ProgrammingError:
        raise ImproperlyConfigured(f"{name} must be like postgres://USER:PASSWORD@HOST:PORT/NAME.") from None
    return given


def broker_url(folder: DataFolder) -> str:
    if not (given := url("PERUDO_BROKER_URL", "redis", "rediss", "redis+socket")):
        return f"redis+socket://{folder.broker_socket}"
    return ";".join(map(_verifying, given.split(";")))  # Celery takes a list of brokers to try in turn.


def _verifying(broker: str) -> str:
    """Turn on the checks of a `rediss://` URL that it does not set itself. Without any, Celery trusts anyone."""
    parts = urlsplit(broker)
    if parts.scheme != "rediss":
        return broker
    options = dict(parse_qsl(parts.query))
    if (check := options.setdefault("ssl_cert_reqs", "required")) not in _CERTIFICATE_CHECKS:
        raise ImproperlyConfigured(f"In PERUDO_BROKER_URL, ssl_cert_reqs must be required or none, not {check!r}.")
    if not check.lower().endswith("none"):
        options.setdefault("ssl_check_hostname", "true")
    return parts._replace(query=urlencode(options)).geturl()


def https_settings(base_url: str) -> dict[str, Any]:
    """Return the settings that keep a public site on HTTPS. TLS ends at a proxy, which sets `X-Forwarded-Proto`."""
    scope = choice("PERUDO_STRICT_HTTPS", "host", "domain", "off")
    if not base_url.startswith("https://") or scope == "off":
        return {}
    return {
        "SECURE_PROXY_SSL_HEADER": ("HTTP_X_FORWARDED_PROTO", "https"),
        "SECURE_SSL_REDIRECT": True,
        "SECURE_SSL_HOST": urlsplit(base_url).netloc,
        "SECURE_REDIRECT_EXEMPT": [r"^(healthz|readyz|metrics)$"],
        "SECURE_HSTS_SECONDS": 365 * 24 * 3600,
        "SECURE_HSTS_INCLUDE_SUBDOMAINS": scope == "domain",
        "SECURE_HSTS_PRELOAD": scope == "domain",
    }


def mail_domain(base_url: str) -> str:
    """Return the domain of reply addresses."""
    host = urlsplit(base_url).hostname or ""
    with suppress(ValueError):
        ip_address(host)
        host = ""
    chosen = text("PERUDO_MAIL_DOMAIN", host if "." in host else "perudo.localhost").lower()
    if not re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)+", chosen):
        raise ImproperlyConfigured(f"PERUDO_MAIL_DOMAIN must be a domain, such as play.example.org, not {chosen!r}.")
    return chosen


def mail_backend() -> dict[str, Any]:
    """Return Django's and Anymail's settings for sending mail."""
    parts = urlsplit(url("PERUDO_EMAIL_URL", *SMTP_PORTS, "anymail"))
    secret = text("PERUDO_MAIL_WEBHOOK_SECRET")
    if secret and not re.fullmatch(r"[^:]+:.{16,}", secret):
        raise ImproperlyConfigured("PERUDO_MAIL_WEBHOOK_SECRET must be NAME:PASSWORD, with 16 characters or more.")
    anymail = {"WEBHOOK_SECRET": secret, "REQUESTS_TIMEOUT": 20, "IGNORE_UNSUPPORTED_FEATURES": True}
    if not parts.scheme:
        return {"ANYMAIL": anymail, "EMAIL_BACKEND": "perudo_api.outbox.folder_backend.FolderBackend"}
    if parts.scheme == "anymail":
        provider = parts.netloc.lower()
        if not (provider.isidentifier() and importlib.util.find_spec(f"anymail.backends.{provider}")):
            raise ImproperlyConfigured(
                "PERUDO_EMAIL_URL must name a provider of Anymail's, as anymail://postmark does."
            )
        query = parse_qsl(parts.query.replace("+", "%2B"))  # Keys in base 64 have plus signs, and none has a space.
        options = {f"{provider}_{name}".upper(): value for name, value in query}
        return {"ANYMAIL": anymail | options, "EMAIL_BACKEND": f"anymail.backends.{provider}.EmailBackend"}
    server = _mail_server(parse_smtp_url, text("PERUDO_EMAIL_URL"))
    return {
        "ANYMAIL": anymail,
        "EMAIL_BACKEND": "django.core.mail.backends.smtp.EmailBackend",
        "EMAIL_HOST": server.host,
        "EMAIL_PORT": server.port,
        "EMAIL_HOST_USER": server.user,
        "EMAIL_HOST_PASSWORD": server.password,
        "EMAIL_USE_SSL": server.security == "tls",
        "EMAIL_USE_TLS": server.security == "starttls",
    }


def mail_account() -> Account | None:
    """Return the ordinary mailbox that sends the site's mail and takes its replies, if there is one."""
    if not text("PERUDO_IMAP_URL"):
        return None
    if urlsplit(url("PERUDO_EMAIL_URL", *SMTP_PORTS, "anymail")).scheme not in SMTP_PORTS:
        raise ImproperlyConfigured(
            "PERUDO_IMAP_URL needs the same account's SMTP server in PERUDO_EMAIL_URL, "
            "such as smtp+tls://NAME:PASSWORD@HOST."
        )
    smtp = _mail_server(parse_smtp_url, text("PERUDO_EMAIL_URL"))
    imap = _mail_server(lambda given: parse_imap_url(given, smtp), text("PERUDO_IMAP_URL"))
    address = parseaddr(text("PERUDO_MAIL_FROM"))[1] or (imap.user if "@" in imap.user else smtp.user)
    if not is_mailbox_address(address):
        raise ImproperlyConfigured("With PERUDO_IMAP_URL, set PERUDO_MAIL_FROM to the address of that mailbox.")
    plus = switch("PERUDO_MAIL_PLUS", default=True)
    if plus and address.index("@") > MAX_NAME_FOR_PLUS:
        raise ImproperlyConfigured(
            f"Plus addresses need a mailbox with at most {MAX_NAME_FOR_PLUS} characters before the @. "
            "Set PERUDO_MAIL_PLUS=off."
        )
    return Account(address.lower(), imap, plus)


def _mail_server(parse: Callable[[str], Server], given: str) -> Server:
    try:
        return parse(given)
    except MailboxError as error:
        raise ImproperlyConfigured(str(error)) from None


def web_workers() -> int:
    return number("PERUDO_WEB_WORKERS", 1, 64, default=1)


def game_workers() -> int:
    return number("PERUDO_WORKERS", 1, 64, default=2)
