"""Settings that are valid, but unsafe or unusable in production."""

import shutil
import ssl
from collections.abc import Iterator

from django.conf import settings
from django.core import checks
from django.core.exceptions import ImproperlyConfigured

from perudo_api.cli.embedded.postgres import is_embedded
from perudo_api.cli.operations.doctor.findings import Finding, cause, failure, ok, warning
from perudo_api.outbox.push.service_account import Credentials

LEAST_FREE_BYTES = 500 * 2**20
_KEY_FIX = "Set PERUDO_SECRET_KEY to 50 random characters or more, the same on every machine."
_DEPLOY = {
    "security.W009": warning("The secret key is weak.", _KEY_FIX),
    "security.W025": warning("The old secret key is weak.", "Unset PERUDO_SECRET_KEY_FALLBACK after 12 hours."),
    "security.W008": warning("Plain HTTP is not redirected.", "Unset PERUDO_STRICT_HTTPS, unless your proxy does it."),
}


def check() -> list[Finding]:
    return [*_key(), *_address(), *_files()] or [ok(f"They suit a public site at {settings.BASE_URL}.")]


def _key() -> Iterator[Finding]:
    try:
        settings.SECRET_KEY  # noqa: B018 (raises for an empty one)
    except ImproperlyConfigured:
        if is_embedded():
            yield failure(f"{settings.DATA_DIR} has no secret key that you can read.", "Give the server's --data-dir.")
        else:
            yield warning("There is no secret key, which a web server needs.", _KEY_FIX)
        return
    found = {message.id for message in checks.run_checks(tags=["security"], include_deployment_checks=True)}
    if not settings.BASE_URL.startswith("https://"):
        found.discard("security.W008")
    yield from (finding for name, finding in _DEPLOY.items() if name in found)


def _address() -> Iterator[Finding]:
    if not settings.BASE_URL.startswith("https://"):
        yield warning(
            "There is no public HTTPS address, so mailed links and passwords travel in the clear, or on loopback only.",
            "To serve the public, put a TLS proxy in front, and set PERUDO_BASE_URL to its https:// address.",
        )
    elif not settings.TRUSTED_PROXIES:
        yield warning(
            "No proxy is trusted, so all visitors share its address, and one set of rate limits.",
            "Set PERUDO_TRUSTED_PROXIES to the proxy's address.",
        )
    if not settings.RATE_LIMITS:
        yield warning("Rate limits are off, also for guesses at passwords.", "Unset PERUDO_RATE_LIMITS.")


def _files() -> Iterator[Finding]:
    if settings.DATA_DIR.exists() and (free := shutil.disk_usage(settings.DATA_DIR).free) < LEAST_FREE_BYTES:
        yield warning(f"{settings.DATA_DIR} has {free // 2**20} MB free.", "Make room: Postgres stops on a full disk.")
    if settings.SMTP_CERTIFICATE:
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(settings.SMTP_CERTIFICATE, password="")
        except OSError as error:
            yield failure(
                f"{settings.SMTP_CERTIFICATE} cannot be used: {cause(error)}.",
                "Set PERUDO_SMTP_CERTIFICATE to one PEM file with an unencrypted key and its chain.",
            )
    if settings.FCM_CREDENTIALS:
        try:
            Credentials.read(settings.FCM_CREDENTIALS)
        except ValueError as error:
            yield failure(str(error), "Set PERUDO_FCM_CREDENTIALS to the key file from the Firebase console.")
