"""The libraries for sending are loaded on first use, so that they cost no memory in processes that never send."""

import subprocess
import sys

import pytest

from perudo_api.celery import TASK_MODULES


@pytest.mark.parametrize(
    ("modules", "unneeded"),
    [
        (["perudo_api.asgi", "perudo_api.urls"], {"google.auth", "httpcore"}),
        ([name for names in TASK_MODULES.values() for name in names], {"google.auth", "httpcore", "cryptography"}),
    ],
    ids=["web server", "worker"],
)
def test_starting_does_not_import_the_libraries_for_sending(modules, unneeded):
    probe = f"import django, sys; django.setup(); import {', '.join(modules)}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", probe], stdout=subprocess.PIPE, text=True, check=True).stdout.split()
    assert unneeded.intersection(loaded) == set()
