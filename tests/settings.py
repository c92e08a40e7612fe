"""The product's settings, on a data folder of this run's own. No variable of the caller's reaches a test."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("PERUDO_")]:
    if name not in ("PERUDO_CACHE_DIR", "PERUDO_BINARIES", "PERUDO_CONDA_CHANNEL"):
        del os.environ[name]
os.environ["PERUDO_DATA_DIR"] = tempfile.mkdtemp(prefix="perudo-tests-")
os.environ["PERUDO_SECRET_KEY"] = "for tests alone"
atexit.register(shutil.rmtree, os.environ["PERUDO_DATA_DIR"], ignore_errors=True)

from perudo_api.settings import *  # noqa: E402, F403

FROZEN_SECONDS = 0
WHITENOISE_AUTOREFRESH = True  # Or each new test client would list every static file. Journeys have the real setting.
