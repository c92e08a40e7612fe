"""Signing in: with a kept token, with a password, or as a new guest."""

from perudo_api.terminal.api import Api
from perudo_api.terminal.console import Console
from perudo_api.terminal.decoding import Json, printable
from perudo_api.terminal.errors import Refused, Trouble
from perudo_api.terminal.keyring import Keyring


def sign_in(api: Api, console: Console, username: str | None) -> bool:
    """Give `api` a token, and return whether it is a newcomer's."""
    keyring = Keyring(api.address)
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


def _resume(api: Api, keyring: Keyring, username: str | None) -> Json | None:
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
        raise Trouble(f"The server has signed {name} out. Sign in with --user NAME.")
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
