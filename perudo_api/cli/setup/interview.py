"""Getting an answer that passes its check: from an option, from the person at the terminal, or from the default."""

import getpass
import io
import sys
from collections.abc import Callable
from contextlib import suppress
from email.utils import parseaddr
from importlib import import_module

from django.core.exceptions import ImproperlyConfigured, ValidationError

from perudo_api.common.data_folder import LocalError

MAX_ANSWER_LENGTH = 1024


class BadAnswer(Exception):
    pass


class Interview:
    def __init__(self, given: dict[str, str], *, asks: bool) -> None:
        """`given` has the answers from options, by name. If `asks` is false, a bad answer ends the command."""
        self._given, self.asks = given, asks
        if asks and sys.stdin.isatty():
            with suppress(ImportError):
                import_module("readline")  # It makes the arrow keys work in `input`.

    def has(self, name: str) -> bool:
        return name in self._given

    def explain(self, text: str, *, before: str = "") -> None:
        """Say something to a person who is being asked, unless the question `before` is already answered."""
        if self.asks and not self.has(before):
            print(f"\n{text}")

    def ask(self, name: str, question: str, check: Callable[[str], str], default: str = "") -> str:
        """Return what `check` makes of the answer. An answer from an option is used only once."""
        prompt = f"{question} [{default}]: " if default else f"{question}: "
        return self._until_good(name, lambda: self._type(prompt), lambda answer: check(answer.strip() or default))

    def ask_password(self, name: str, question: str, check: Callable[[str], str], *, twice: bool = False) -> str:
        def type_it() -> str:
            while True:
                password = self._type(f"{question}: ", hidden=True)
                if not (twice and sys.stdin.isatty()) or password == self._type("The same again: ", hidden=True):
                    return password
                print("  The two differ.")

        return self._until_good(name, type_it, check)

    @staticmethod
    def read_line() -> str:
        return _read("", hidden=True) or ""

    def _until_good(self, name: str, type_it: Callable[[], str], check: Callable[[str], str]) -> str:
        while True:
            answer = self._given.pop(name) if self.has(name) else type_it()
            try:
                return check(_as_text(answer))
            except (BadAnswer, ImproperlyConfigured, ValidationError) as error:
                problem = " ".join(error.messages) if isinstance(error, ValidationError) else str(error)
            if not self.asks:
                raise LocalError(f"{'The password' if name.endswith('password') else f'--{name}'}: {problem}")
            print(f"  {problem}")

    def _type(self, prompt: str, *, hidden: bool = False) -> str:
        if self.asks and (answer := _read(prompt, hidden=hidden)) is not None:
            return answer
        self.asks = False  # A script's input has ended, so the remaining questions take their defaults.
        return ""


def bare_address(answer: str) -> str:
    """An address may be pasted with a name, as in `Ann <ann@example.org>`, or as a link."""
    return parseaddr(answer.removeprefix("mailto:"))[1]


def _read(prompt: str, *, hidden: bool) -> str | None:
    """Return None at the end of a file or a pipe. At a terminal, Ctrl-D stops the command."""
    if isinstance(sys.stdin, io.TextIOWrapper) and sys.stdin.errors == "strict":
        sys.stdin.reconfigure(errors="surrogateescape")
    if sys.stdin.isatty():
        try:
            return getpass.getpass(prompt) if hidden else input(prompt)
        except EOFError:
            raise KeyboardInterrupt from None
        except UnicodeDecodeError:
            return "\udcff"  # The check then asks for UTF-8.
    if not (line := sys.stdin.readline()):
        return None
    if prompt:
        print(prompt, flush=True)
    return line.removeprefix("\ufeff").rstrip("\r\n")


def _as_text(answer: str) -> str:
    if len(answer) > MAX_ANSWER_LENGTH:
        raise BadAnswer(f"Give at most {MAX_ANSWER_LENGTH} characters.")
    try:
        answer.encode()
    except UnicodeEncodeError:
        raise BadAnswer("That is not UTF-8. Set the terminal to UTF-8, and type it again.") from None
    return answer
