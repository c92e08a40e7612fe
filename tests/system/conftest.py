import os

import pytest

from tests.support.database import template_folder
from tests.support.system import System


@pytest.fixture(scope="session", autouse=True)
def migrated_template(tmp_path_factory):
    """Let each System begin with a copy of one migrated database. The check of the wheel still makes a first start."""
    if "INSTALLED_PERUDO" not in os.environ:
        System.template = template_folder(tmp_path_factory)
