import os
import shutil

import pytest


def require_program(name, package):
    """Return the program's path. Without it the test is skipped, and in CI it fails."""
    if not (path := shutil.which(name)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            f"{name} is not on the PATH. Debian has it in {package}."
        )
    return path
