"""A Google service account, and the OAuth access tokens that it earns."""

import json
import time
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from urllib.parse import urlencode

import jwt
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from perudo_api.outbox.errors import TryLater
from perudo_api.outbox.push.guard import Guard
from perudo_api.outbox.push.target import Target

# Google wants this audience whatever address the request goes to.
_AUDIENCE = "https://oauth2.googleapis.com/token"
_GRANT_TYPE = "urn:ietf:params:oauth:grant-type:jwt-bearer"
_ASSERTION_SECONDS = 3600
_RENEW_EARLY_SECONDS = 300
_REQUIRED = ("project_id", "client_email", "private_key_id", "private_key", "token_uri")


@dataclass(frozen=True)
class Credentials:
    project_id: str
    client_email: str
    private_key_id: str
    private_key: RSAPrivateKey = field(repr=False)
    token_uri: str

    @classmethod
    def read(cls, path: str | Path) -> "Credentials":
        """Reads the JSON key file that the Firebase console gives out. Raises ValueError if it cannot be used."""
        try:
            found = json.loads(Path(path).read_bytes())
        except OSError as error:
            raise ValueError(f"{path} cannot be read: {error.strerror}.") from None
        except ValueError:
            raise ValueError(f"{path} is not JSON.") from None
        if not isinstance(found, dict) or found.get("type") != "service_account":
            raise ValueError(f'{path} is not a service account\'s key file: its "type" must be "service_account".')
        if missing := [name for name in _REQUIRED if not (isinstance(found.get(name), str) and found[name])]:
            raise ValueError(f"{path} lacks {', '.join(missing)}.")
        try:
            Target.parse(found["token_uri"])
        except ValueError as error:
            raise ValueError(f"{path} has a bad token_uri. {error}") from None
        try:
            key = load_pem_private_key(found["private_key"].encode(), password=None)
        except (ValueError, TypeError, UnsupportedAlgorithm):
            key = None
        if not isinstance(key, RSAPrivateKey):
            raise ValueError(f"{path} has a private_key that is not an unencrypted RSA key in PEM.")
        return cls(found["project_id"], found["client_email"], found["private_key_id"], key, found["token_uri"])


class AccessToken:
    """Keeps one token until shortly before it expires. Threads may share it."""

    def __init__(self, credentials: Credentials, scope: str, guard: Guard) -> None:
        self._credentials = credentials
        self._scope = scope
        self._guard = guard
        self._lock = Lock()
        self._token = ""
        self._renew_at = 0.0

    def get(self) -> str:
        with self._lock:
            now = int(time.time())
            if now >= self._renew_at:
                self._token, lifetime = self._fetch(now)
                self._renew_at = now + lifetime - _RENEW_EARLY_SECONDS
            return self._token

    def forget(self) -> None:
        with self._lock:
            self._renew_at = 0.0

    def _fetch(self, now: int) -> tuple[str, int]:
        account = self._credentials
        claims = {
            "iss": account.client_email,
            "scope": self._scope,
            "aud": _AUDIENCE,
            "iat": now,
            "exp": now + _ASSERTION_SECONDS,
        }
        assertion = jwt.encode(claims, account.private_key, "RS256", headers={"kid": account.private_key_id})
        form = urlencode({"grant_type": _GRANT_TYPE, "assertion": assertion}).encode()
        reply = self._guard.post(account.token_uri, {"Content-Type": "application/x-www-form-urlencoded"}, form)
        if not reply.ok:
            raise TryLater(f"Google answered {reply.status} to this server's credentials.", reply.retry_after)
        try:
            granted = json.loads(reply.body)
            token, lifetime = granted["access_token"], int(granted["expires_in"])
        except (ValueError, KeyError, TypeError, OverflowError):
            token, lifetime = None, 0
        if not (isinstance(token, str) and token and token.isascii() and token.isprintable()):
            raise TryLater("Google's answer held no access token.")
        return token, lifetime
