import pytest

from tests.limits.caps import capped


@pytest.fixture(autouse=True)
def cap():
    with capped():
        yield
