"""The table in docs/limits.md, from which each test of a limit takes its figures."""

import re

import pytest

from tests.support.paths import ROOT

PAGE = ROOT / "docs" / "limits.md"
UNITS = {"KiB": 2**10, "MiB": 2**20, "minute": 60, "hour": 3600, "day": 86400}
ROWS = [
    [cell.strip() for cell in line.split("|")[2:4]] for line in PAGE.read_text().splitlines() if line.startswith("|")
][2:]
tried = set()


def figures(what):
    """Return the numbers in a row, as bytes or seconds where they have a unit. "5 an hour" is 5 and 3600."""
    tried.add(what)
    found = re.findall(rf"(\d[\d,]*|\ban?(?= (?:{'|'.join(UNITS)}))) ?({'|'.join(UNITS)})?", dict(ROWS)[what])
    return [(1 if number[0] == "a" else int(number.replace(",", ""))) * UNITS.get(unit, 1) for number, unit in found]


def case(what, *more):
    return pytest.param(*figures(what), *more, id=what)


def row(what, names="most"):
    return pytest.mark.parametrize(names, [case(what)])
