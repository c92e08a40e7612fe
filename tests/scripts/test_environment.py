"""What scripts/setup does with each version of Python."""

import re

from scripts import environment
from tests.support.paths import ROOT

NEWEST = "{}.{}".format(*environment.NEWEST)


def test_a_failed_install_names_the_python_only_if_it_is_too_new():
    assert "Python" not in environment.install_failure(environment.NEWEST)
    assert f"PYTHON=$(scripts/python {NEWEST}) scripts/setup" in environment.install_failure((3, 99))


def test_setup_ci_and_the_image_use_the_newest_python():
    for file in ("scripts/setup", ".ci/run", "deploy/Dockerfile"):
        assert max(re.findall(r"python[ :]?(3\.\d\d)", (ROOT / file).read_text())) == NEWEST, file
