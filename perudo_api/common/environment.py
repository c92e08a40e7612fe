"""Reading `PERUDO_*` variables. An invalid value stops start-up, with one line that says how to fix it."""

import os
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Any
from urllib.parse import unquote, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from psycopg import ProgrammingError
from psycopg.conninfo import conninfo_to_dict

from perudo_api.common.data_folder import DataFolder

_SWITCH = {"on": True, "true": True, "yes": True, "1": True, "off": False, "false": False, "no": False, "0": False}
# If the database's machine disappears without closing its sockets, a query fails after ten seconds.
# `connect_timeout` must exceed the thread pool's STALL_SECONDS, or a heartbeat would fail early and hide the stall.
_TIMEOUTS = {"connect_timeout": 8, "keepalives_idle": 5, "keepalives_interval": 2, "tcp_user_timeout": 10_000}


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
    """The error does not repeat the value, which may hold a password."""
    given = text(name)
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
    if given := url("PERUDO_DATABASE_URL", "postgres", "postgresql"):
        config = dict(environ.Env.db_url_config(given))
        config["HOST"] = unquote(config["HOST"])  # The folder of a socket, as libpq writes it: %2Frun%2Fpostgresql.
    return {
        **config,
        "ENGINE": "perudo_api.common.database",
        # Each thread keeps one connection. A pool would not survive the fork of a Celery worker.
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,
        "LISTEN_URL": _listen_url(),
        "OPTIONS": {**_TIMEOUTS, **config.get("OPTIONS", {})},
    }


def _listen_url() -> str:
    name = "PERUDO_DATABASE_LISTEN_URL"
    try:
        conninfo_to_dict(given := url(name, "postgres", "postgresql"))
    except ProgrammingError:
        raise ImproperlyConfigured(f"{name} must be like postgres://USER:PASSWORD@HOST:PORT/NAME.") from None
    return given
