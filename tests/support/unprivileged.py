"""The `perudo` command for a user other than root, who may be unable to enter the folders of Python or the checkout."""

import os
import shlex
import shutil
import stat
import sys
import sysconfig
from pathlib import Path

from tests.support.paths import ROOT


def install_perudo(folder):
    """Write a script in `folder` that runs this checkout, and return its path."""
    home = _reachable(sys.base_prefix, folder / "python", "site-packages", "config-*", "share")
    packages = _reachable(sysconfig.get_path("purelib"), folder / "packages", "playwright", "mypy")
    checkout = _reachable(ROOT, folder / "checkout", ".*", "tests")
    variables = {"PYTHONHOME": home, "PYTHONPATH": f"{checkout}:{packages}", "LD_LIBRARY_PATH": home / "lib"}
    python = home / "bin" / f"python{sysconfig.get_python_version()}"
    command = ["env", *(f"{name}={value}" for name, value in variables.items()), str(python), "-P"]
    script = folder / "perudo"
    script.write_text(f'#!/bin/sh\ncd /\nexec {shlex.join(command)} -m perudo_api.cli.main "$@"\n')
    script.chmod(0o755)
    return script


def _reachable(source, copy, *unneeded):
    source = Path(source).resolve()
    if all(folder.stat().st_mode & stat.S_IXOTH for folder in (source, *source.parents)):
        return source
    shutil.copytree(source, copy, symlinks=True, ignore=shutil.ignore_patterns(*unneeded), copy_function=_link_or_copy)
    copy.chmod(0o755)
    return copy


def _link_or_copy(source, target):
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)
