"""Signing in with a saved token, with a password, or as a new player."""

import json
import os
import tempfile
from pathlib import Path
from urllib.parse import quote

from perudo_api.cli.terminal.console import Console
from perudo_api.cli.terminal.site import register
from perudo_api.client.decoding import Json, decode, printable
from perudo_api.client.transport import Address, Api, ClientError, Refused

_FOLDER_ADVICE = "Set XDG_CONFIG_HOME to another folder."


class TokenStore:
    """One server's tokens by username, most recently used last, in a file that only its owner can read.

    Signing in as another user keeps the earlier tokens, since a guest has no other credential.
    """

    def __init__(self, address: Address) -> None:
        home = Path(os.environ.get("XDG_CONFIG_HOME", ""))
        folder = (home if home.is_absolute() else Path.home() / ".config") / "perudo"
        self.path = folder / f"{quote(str(address), safe='')}.json"

    def find(self, username: str | None) -> tuple[str, str] | None:
        """Return the name and token of this user, or of the most recent user if `username` is None."""
        saved = reversed(self._read().items())
        return next((pair for pair in saved if username is None or pair[0].casefold() == username.casefold()), None)

    def save(self, username: str, token: str) -> None:
        others = {name: saved for name, saved in self._read().items() if name != username and saved != token}
        self._write(others | {username: token})

    def remove(self, username: str) -> None:
        self._write({name: token for name, token in self._read().items() if name != username})

    def _read(self) -> dict[str, str]:
        try:
            tokens = decode(self.path.read_bytes())
        except FileNotFoundError:
            return {}
        except OSError as error:
            raise ClientError(f"Cannot read {self.path}: {error.strerror}. {_FOLDER_ADVICE}") from None
        if tokens is None or not all(isinstance(token, str) and token.isascii() for token in tokens.values()):
            raise ClientError(f"{self.path} is damaged. Mend it, or delete it and sign in again.")
        return tokens

    def _write(self, tokens: dict[str, str]) -> None:
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile("w", dir=self.path.parent, delete=False) as file:  # Its mode is 0600.
                json.dump(tokens, file)
            Path(file.name).replace(self.path)
        except OSError as error:
            raise ClientError(f"Cannot write {self.path}: {error.strerror}. {_FOLDER_ADVICE}") from None


def sign_in(api: Api, console: Console, username: str | None, invitation: str | None = None) -> bool:
    """Set `api.token`, and return whether a new guest was created. A site that has no guests uses `invitation`."""
    store = TokenStore(api.address)
    account = _use_saved_token(api, store, username)
    newcomer = account is None and username is None
    if account is None:
        account = (
            _create_account(api, console, invitation) if username is None else _use_password(api, console, username)
        )
    name, token = account.get("username"), api.token
    if not name or not token:
        raise api.not_perudo_error("no account in its answer")
    store.save(name, token)
    guest = ", a guest" if account.get("kind") == "guest" else ""
    console.say(f"You are {console.paint(name, 'bold')}{guest}, at {api.address}.")
    if account.get("email_bounce"):
        console.warn(
            f"Mail to {account.get('email')} has bounced, so you get no mail about your turns. "
            f"To restart it, confirm or change your address at {api.address}/settings"
        )
    return newcomer and bool(guest)


def _use_saved_token(api: Api, store: TokenStore, username: str | None) -> Json | None:
    if (saved := store.find(username)) is None:
        return None
    name, api.token = saved
    try:
        return api.get("/me")
    except Refused as refusal:
        if refusal.status != 401:
            raise
    api.token = None
    store.remove(name)
    if username is None and store.find(None):
        raise ClientError(f"The server has signed {name} out. Sign in with --user NAME.")
    api.notify(f"The server has signed {name} out." + ("" if username else " If it has a password, use --user NAME."))
    return None


def _create_account(api: Api, console: Console, invitation: str | None) -> Json:
    try:
        account = api.post("/accounts", {"kind": "guest"})
    except Refused as refusal:
        if refusal.reason not in ("no_guests", "invitation_needed"):
            raise
        _warn_if_not_https(api)
        account = register(api, console, invitation)
    api.token = account.get("token")
    return account


def _warn_if_not_https(api: Api) -> None:
    if api.address.scheme == "http" and not api.address.is_local:
        api.notify("This URL is not https, so your password will travel in the clear.")


def _use_password(api: Api, console: Console, username: str) -> Json:
    _warn_if_not_https(api)
    password = console.ask_secret(f"Password for {printable(username)}: ")
    api.token = api.post("/tokens", {"username": username, "password": password}).get("token")
    return api.get("/me")
