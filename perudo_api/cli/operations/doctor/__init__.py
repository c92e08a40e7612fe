"""`perudo doctor`'s findings. Its checks start nothing, change nothing, and contact only what the settings name."""

from enum import StrEnum
from typing import NamedTuple


class Level(StrEnum):
    OK = "ok"
    WARN = "warn"
    FAIL = "FAIL"


class Finding(NamedTuple):
    level: Level
    what: str
    fix: str = ""


def ok(what: str) -> Finding:
    return Finding(Level.OK, what)


def warning(what: str, fix: str) -> Finding:
    return Finding(Level.WARN, what, fix)


def failure(what: str, fix: str) -> Finding:
    return Finding(Level.FAIL, what, fix)


def cause(error: BaseException) -> str:
    return " ".join(str(error).partition("\n")[0].split()).rstrip(".")[:300] or type(error).__name__
