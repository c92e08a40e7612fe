"""Linux namespaces without a name. The kernel removes each, with its mounts and links, when its last process ends."""

import ctypes
import os
import shutil
import subprocess
import sys

from perudo_api.common.data_folder import LocalError, is_root

MOUNT, NETWORK = 0x00020000, 0x40000000  # CLONE_NEWNS and CLONE_NEWNET


def lacking(flag: str, *programs: str) -> str | None:
    """Say why the namespace that `unshare FLAG` makes, or one of the programs, cannot be used here."""
    if sys.platform != "linux" or not is_root():
        return "it needs root, on Linux"
    if missing := [program for program in ("unshare", *programs) if not shutil.which(program)]:
        return f"there is no program {missing[0]!r}"
    if subprocess.run(["unshare", flag, "true"], capture_output=True).returncode:
        return f"`unshare {flag}` is not permitted"
    return None


def unshare(kind: int) -> None:
    """Move this thread into a new namespace. The threads and processes that it starts later are in it too."""
    _call("unshare", kind)


def enter(descriptor: int) -> None:
    _call("setns", descriptor, 0)


def command(*words: object) -> None:
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True)
    if done.returncode:
        raise LocalError(f"`{' '.join(done.args)}` failed: {done.stderr.strip()}")


def _call(name: str, *arguments: int) -> None:
    """`os` has these calls only from Python 3.12."""
    if getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments):
        raise LocalError(f"{name} failed: {os.strerror(ctypes.get_errno())}.")
