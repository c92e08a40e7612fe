"""The data folder's file of settings, in lines of `NAME=value`. A variable that is set overrides its line."""

import difflib
import io
import json
import os
import re
import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from perudo_api.common.data_folder import DataFolder, LocalError, private_file

MAX_BYTES = 64 * 2**10
# The settings of docs/settings.md, except PERUDO_DATA_DIR.
NAMES = [
    f"PERUDO_{name}"
    for name in """
    ANDROID_APPS APPLE_APPS BASE_URL BINARIES BROKER_URL CACHE_DIR CONDA_CHANNEL CORS_ORIGINS DATABASE_LISTEN_URL
    DATABASE_URL EMAIL_URL FCM_CREDENTIALS FCM_URL IMAP_URL KEEP_DAYS LOG_FORMAT LOG_LEVEL MAIL_DAILY_LIMIT
    MAIL_DOMAIN MAIL_FROM MAIL_PLUS MAIL_WEBHOOK_SECRET METRICS_TOKEN PROBE_URL RATE_LIMITS REGISTRATION SECRET_KEY
    SECRET_KEY_FALLBACK SECURITY_CONTACT SITE_NAME SMTP_CERTIFICATE STRICT_HTTPS TRUSTED_PROXIES WEBHOOK_PRIVATE_HOSTS
    WEB_WORKERS WORKERS
    """.split()  # noqa: SIM905 (a list would take a line for each)
]

_HEADING = "# Perudo's settings. Restart the server after a change. This file holds passwords, so keep it private."
_ASSIGNMENT = re.compile(r"(?:export\s+)?([\w-]+)\s*=(.*)")
_COMMENT = re.compile(r"\s#(?!\d)")  # In "Club #1", and in a password, the sign is part of the value.


@dataclass(frozen=True)
class _Entry:
    line: int
    name: str
    value: str


def load(folder: DataFolder) -> None:
    """Put the file's settings into the environment, where this process and its children read them."""
    for name, entry in _read(folder).items():
        try:
            os.environ.setdefault(name, entry.value)
        except UnicodeEncodeError:
            raise _error(
                folder.settings_file, entry.line, "This text needs a UTF-8 locale, as LC_ALL=C.UTF-8 sets."
            ) from None


def values(folder: DataFolder) -> dict[str, str]:
    return {name: entry.value for name, entry in _read(folder).items()}


def update(folder: DataFolder, changes: Mapping[str, str]) -> None:
    """Set these settings, or remove those whose value is "". All other lines stay, and the write is atomic."""
    path = folder.settings_file
    lines = _lines(path) or [_HEADING]
    entries = list(_entries(path, lines))
    numbered: dict[int, str | None] = dict(enumerate(lines, 1))
    for name, value in changes.items():
        earlier = [entry for entry in entries if entry.name == name]
        if earlier and earlier[-1].value == value:
            continue
        for entry in earlier:
            numbered[entry.line] = None
        if value:
            numbered[earlier[-1].line if earlier else len(numbered) + 1] = f"{name}={_quoted(value)}"
    try:
        with private_file(path.resolve()) as file:
            file.write("".join(f"{line}\n" for line in numbered.values() if line is not None).encode())
    except OSError as error:
        raise LocalError(f"Cannot write {path}: {error.strerror}.") from None


@contextmanager
def locating_errors() -> Iterator[None]:
    """Add the file and the line to the error about a setting, if that is where its value came from."""
    try:
        yield
    except ImproperlyConfigured as error:
        folder = DataFolder.chosen()
        if not str(error).startswith(str(folder.settings_file)):
            entries = _read(folder)
            for name in re.findall(r"PERUDO_\w+", str(error))[:1]:
                if name in entries and entries[name].value == os.environ.get(name):
                    raise _error(folder.settings_file, entries[name].line, str(error)) from None
        raise


def _read(folder: DataFolder) -> dict[str, _Entry]:
    """Of two lines with the same name, the later one counts."""
    return {entry.name: entry for entry in _entries(folder.settings_file, _lines(folder.settings_file))}


def _lines(path: Path) -> list[str]:
    if not os.path.lexists(path):
        return []
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        fix = " Run this as the server's user." * isinstance(error, PermissionError)
        raise ImproperlyConfigured(f"{path} cannot be read: {error.strerror}.{fix}") from None
    if len(content) > MAX_BYTES:
        raise ImproperlyConfigured(f"{path} has over {MAX_BYTES // 2**10} KiB, which is too much for settings.")
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        raise _error(path, content.count(b"\n", 0, error.start) + 1, "Save the file as UTF-8.") from None
    return re.split(r"\r\n|\r|\n", text.rstrip()) if text.strip() else []


def _entries(path: Path, lines: list[str]) -> Iterator[_Entry]:
    """No error repeats a line, which may hold a password."""
    for number, line in enumerate((line.strip().lstrip("\ufeff") for line in lines), 1):
        if not line or line.startswith("#"):
            continue
        if "\0" in line or not (assignment := _ASSIGNMENT.fullmatch(line)):
            raise _error(path, number, "Write NAME=value on one line, or begin a comment with #.")
        if (name := assignment[1].upper()) not in NAMES:
            raise _error(path, number, _why_unknown(name))
        try:
            yield _Entry(number, name, _unquoted(assignment[2]))
        except ValueError:
            raise _error(path, number, f"The value of {name} opens a quote, and does not close it.") from None


def _why_unknown(name: str) -> str:
    if name == "PERUDO_DATA_DIR":
        return "PERUDO_DATA_DIR cannot be set here, since it says where this file is. Remove the line."
    short = [known.removeprefix("PERUDO_") for known in NAMES]
    if alike := difflib.get_close_matches(name.removeprefix("PERUDO_"), short, n=1, cutoff=0.7):
        return f"There is no setting {name}. Did you mean PERUDO_{alike[0]}?"
    if name.startswith("PERUDO"):
        return f"There is no setting {name[:60]}. See docs/settings.md for their names."
    return "The name of every setting begins with PERUDO_. Other variables belong in the environment."


def _unquoted(written: str) -> str:
    """Quotes work as in a shell, if they enclose the whole value. `"Club, The" <club@example.org>` keeps its own."""
    if written.lstrip()[:1] in ("'", '"'):
        rest = io.StringIO(written.strip())
        words = shlex.shlex(rest, posix=True)
        words.whitespace_split, words.commenters = True, ""
        quoted = next(words)
        if not _without_comment(f" {rest.read()}"):
            return quoted
    return _without_comment(written)


def _without_comment(text: str) -> str:
    return _COMMENT.split(text)[0].strip()


def _quoted(value: str) -> str:
    return f'"{value}"' if "'" in value and not re.search(r'["\\$`]', value) else shlex.quote(value)


def _error(path: Path, line: int, text: str) -> ImproperlyConfigured:
    return ImproperlyConfigured(f"{path}, line {line}: {text}")
