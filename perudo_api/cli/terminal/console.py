"""Line-based input and output. On a terminal, output is printed above the line that is being typed."""

import getpass
import os
import shutil
import sys
import threading

try:
    import readline
except ImportError:  # Some builds of Python have none.
    readline = None  # type: ignore[assignment]

STYLES = {
    "bold": "1",
    "dim": "2",
    "red": "31",
    "green": "32",
    "yellow": "33",
    "magenta": "35",
    "cyan": "36",
    "counted": "1;32",
}


class Console:
    def __init__(self) -> None:
        capable = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
        self.coloured = capable and not os.environ.get("NO_COLOR")
        self._edits = capable and sys.stdin.isatty() and readline is not None
        self._prompt: str | None = None  # Set while a line is being edited.
        self._lock = threading.Lock()

    @property
    def width(self) -> int:
        return shutil.get_terminal_size().columns

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{STYLES[style]}m{text}\x1b[0m" if self.coloured else text

    def say(self, *lines: str) -> None:
        """Print lines. This is thread-safe."""
        text = "".join(f"{line}\n" for line in lines)
        with self._lock:
            if text and (prompt := self._prompt) is not None:
                begun = prompt + self.typed()
                text = "\r" + "\x1b[A" * ((len(begun) - 1) // self.width) + f"\x1b[J{text}{begun}"
            print(text, end="", flush=True)

    def warn(self, line: str) -> None:
        self.say(self.paint(line, "yellow"))

    def typed(self) -> str:
        """What has been typed and not yet entered."""
        begun = "" if self._prompt is None else readline.get_line_buffer()
        return "" if begun.endswith("\n") else begun  # libedit keeps the last line until a key is pressed.

    def ask(self, prompt: str = "> ") -> str:
        """Raises EOFError at the end of input."""
        if not self._edits:
            if prompt != "> ":
                self.say(prompt.rstrip())
            return input().strip()
        readline.set_startup_hook(lambda: setattr(self, "_prompt", prompt))
        try:
            return input(prompt).strip()
        except (EOFError, KeyboardInterrupt):
            print()
            raise
        finally:
            self._prompt = None

    def ask_secret(self, prompt: str) -> str:
        return getpass.getpass(prompt) if sys.stdin.isatty() else input()
