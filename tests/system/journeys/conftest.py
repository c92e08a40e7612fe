import pytest

from tests.support.postfix import Postfix, require_postfix
from tests.support.system import System


@pytest.fixture(scope="package")
def system(tmp_path_factory):
    """One running system, shared by the journeys that do not stop or break it."""
    with System(tmp_path_factory.mktemp("journeys") / "data", PERUDO_WEB_WORKERS="2") as running:
        yield running
    assert "Traceback" not in running.output()


@pytest.fixture
def postfix():
    require_postfix()
    with Postfix() as running:
        yield running
