"""The tokens kept for one server, in a file that only its owner can read.

MERGED: Signing in: with a kept token, with a password, or as a new guest.
"""

import json
import os
import tempfile
from pathlib import Path
from urllib.parse import quote

from perudo_api.cli.terminal.api import Address, Api, ClientError, Refused
from perudo_api.cli.terminal.console import Console
from perudo_api.cli.terminal.decoding import Json, decode, printable


class TokenStore:
    """Tokens by username, the last used last. All are kept, since a guest has no other way back in."""

    def __init__(self, address: Address) -> None:
        home = Path(os.environ.get("XDG_CONFIG_HOME", ""))
        folder = (home if home.is_absolute() else Path.home() / ".config") / "perudo"
        self.path = folder / f"{quote(str(address), safe='')}.json"

    def find(self, username: str | None) -> tuple[str, str] | None:
        """The name and token of this user, or with no name of the last one."""
        kept = reversed(self._read().items())
        return next((pair for pair in kept if username is None or pair[0].casefold() == username.casefold()), None)

    def keep(self, username: str, token: str) -> None:
        others = {name: kept for name, kept in self._read().items() if name != username and kept != token}
        self._write(others | {username: token})

    def forget(self, username: str) -> None:
        self._write({name: token for name, token in self._read().items() if name != username})

    def _read(self) -> dict[str, str]:
        try:
            tokens = decode(self.path.read_bytes())
        except FileNotFoundError:
            return {}
        except OSError as error:
            raise ClientError(
                f"Cannot read {self.path}: {error.strerror}. Set XDG_CONFIG_HOME to another folder."
            ) from None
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
            raise ClientError(
                f"Cannot write {self.path}: {error.strerror}. Set XDG_CONFIG_HOME to another folder."
            ) from None


def sign_in(api: Api, console: Console, username: str | None) -> bool:
    """Give `api` a token, and return whether it is a newcomer's."""
    keyring = TokenStore(api.address)
    account = _resume(api, keyring, username)
    newcomer = account is None and username is None
    if account is None:
        account = _become_guest(api) if username is None else _give_password(api, console, username)
    name, token = account.get("username"), api.token
    if not name or not token:
        raise api.stranger("no account in its answer")
    keyring.keep(name, token)
    guest = ", a guest" if account.get("kind") == "guest" else ""
    console.say(f"You are {console.paint(name, 'bold')}{guest}, at {api.address}.")
    return newcomer


def _resume(api: Api, keyring: TokenStore, username: str | None) -> Json | None:
    if (kept := keyring.find(username)) is None:
        return None
    name, api.token = kept
    try:
        return api.get("/me")
    except Refused as refusal:
        if refusal.status != 401:
            raise
    api.token = None
    keyring.forget(name)
    if username is None and keyring.find(None):
        raise ClientError(f"The server has signed {name} out. Sign in with --user NAME.")
    api.notify(f"The server has signed {name} out." + ("" if username else " If it has a password, use --user NAME."))
    return None


def _become_guest(api: Api) -> Json:
    account = api.post("/accounts", {"kind": "guest"})
    api.token = account.get("token")
    return account


def _give_password(api: Api, console: Console, username: str) -> Json:
    if api.address.scheme == "http" and not api.address.is_local:
        api.notify("This URL is not https, so your password will travel in the clear.")
    password = console.ask_secret(f"Password for {printable(username)}: ")
    api.token = api.post("/tokens", {"username": username, "password": password}).get("token")
    return api.get("/me")
