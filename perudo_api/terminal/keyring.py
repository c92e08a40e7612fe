"""The tokens kept for one server, in a file that only its owner can read."""

import json
import os
import tempfile
from pathlib import Path
from urllib.parse import quote

from perudo_api.terminal.address import Address
from perudo_api.terminal.decoding import decode
from perudo_api.terminal.errors import Trouble


class Keyring:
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
            raise Trouble(
                f"Cannot read {self.path}: {error.strerror}. Set XDG_CONFIG_HOME to another folder."
            ) from None
        if tokens is None or not all(isinstance(token, str) and token.isascii() for token in tokens.values()):
            raise Trouble(f"{self.path} is damaged. Mend it, or delete it and sign in again.")
        return tokens

    def _write(self, tokens: dict[str, str]) -> None:
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile("w", dir=self.path.parent, delete=False) as file:  # Its mode is 0600.
                json.dump(tokens, file)
            Path(file.name).replace(self.path)
        except OSError as error:
            raise Trouble(
                f"Cannot write {self.path}: {error.strerror}. Set XDG_CONFIG_HOME to another folder."
            ) from None
