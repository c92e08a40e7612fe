from importlib import import_module

import pytest

from tests.limits import table
from tests.limits.caps import CpuCapExceeded, capped
from tests.support.paths import ROOT


def test_every_row_has_a_case():
    for path in ROOT.glob("tests/**/test_*.py"):
        if "from tests.limits.table import" in path.read_text():
            import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
    assert sorted(table.tried) == sorted(what for what, _ in table.ROWS)


def test_the_caps_end_a_runaway_test():
    with pytest.raises(MemoryError):
        bytearray(500 * 2**20)
    with pytest.raises(CpuCapExceeded), capped(cpu_seconds=0.05):
        sum(1 for _ in range(10**9))
