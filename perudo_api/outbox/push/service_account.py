"""A Google service account, and its OAuth access tokens from google-auth."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from types import SimpleNamespace

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from google.auth.credentials import TokenState
from google.auth.crypt import RSASigner
from google.auth.exceptions import RefreshError
from google.oauth2 import service_account

from perudo_api.outbox.errors import TryLater
from perudo_api.outbox.push.guard import Guard
from perudo_api.outbox.push.target import Target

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
        """Reads the JSON key file from the Firebase console. Raises ValueError if it cannot be used."""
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
    """Caches one token until shortly before it expires. Thread-safe."""

    def __init__(self, credentials: Credentials, scope: str, guard: Guard) -> None:
        signer = RSASigner(credentials.private_key, credentials.private_key_id)  # type: ignore[no-untyped-call]
        self._account = service_account.Credentials(  # type: ignore[no-untyped-call]
            signer, credentials.client_email, credentials.token_uri, scopes=[scope]
        )
        self._guard = guard
        self._lock = Lock()

    def get(self) -> str:
        with self._lock:
            if self._account.token_state is not TokenState.FRESH:
                self._account.token = None
                # These mean a malformed response. They are replaced below, because they can quote a token.
                with suppress(RefreshError, ValueError, TypeError, OverflowError):
                    # Not `before_request`, which makes a second request to look up a regional access boundary.
                    self._account.refresh(self._post)  # type: ignore[no-untyped-call]
            token = self._account.token
            if isinstance(token, str) and token and token.isascii() and token.isprintable() and self._account.expiry:
                return token
            self._account.token = None
            raise TryLater("Google's answer held no access token.")

    def forget(self) -> None:
        with self._lock:
            self._account.token = None

    def _post(self, *, url: str, headers: Mapping[str, str], body: bytes, **_: object) -> SimpleNamespace:
        """google-auth's transport. Raising on a failure keeps it from sleeping and retrying beyond the deadline."""
        reply = self._guard.post(url, headers, body)
        if reply.status != 200:
            raise TryLater(f"Google answered {reply.status} to this server's credentials.", reply.retry_after)
        return SimpleNamespace(status=reply.status, headers={}, data=reply.body)
