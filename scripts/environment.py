"""Create .venv and install the locked requirements. scripts/setup runs this with a suitable Python."""

import fcntl
import hashlib
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path.cwd()
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
NEWEST = (3, 14)


def main(group: str) -> None:
    if group not in ("base", "dev"):
        sys.exit("usage: scripts/setup [base|dev]")
    locked = ROOT / "requirements" / f"{group}.txt"
    # The path is hashed too, since the commands in a moved checkout's .venv would still point at the old path.
    wanted = hashlib.sha256(locked.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = VENV / f"installed-{group}"
    VENV.mkdir(exist_ok=True)
    with (VENV / "setup.lock").open("w") as lock:  # Two scripts may start at once.
        fcntl.flock(lock, fcntl.LOCK_EX)
        if PYTHON.exists() and not (VENV / "lib" / f"python{sysconfig.get_python_version()}").exists():
            empty_venv()
        if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
            return
        print("Installing into .venv. The first time, this takes about a minute.", file=sys.stderr, flush=True)
        if not (PYTHON.exists() and (VENV / "bin" / "pip").exists()):
            run([sys.executable, "-m", "venv", VENV], "Cannot make .venv. On Debian or Ubuntu, install python3-venv.")
        install: list[str | Path] = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        run([*install, "--requirement", locked, "--editable", ROOT], install_failure(sys.version_info[:2]))
        # Six processes import this code at every start, and PYTHONDONTWRITEBYTECODE may keep them from caching it.
        run([PYTHON, "-m", "compileall", "-q", "perudo_api", "games", "accounts"], "The source does not compile.")
        stamp.write_text(wanted)


def empty_venv() -> None:
    """Remove what another version of Python installed. The lock file stays, since it is held."""
    for path in VENV.iterdir():
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        elif path.name != "setup.lock":
            path.unlink()


def install_failure(version: tuple[int, int]) -> str:
    if version <= NEWEST:
        return "The install failed. Pip's reason is above."
    ours, newest = (f"{major}.{minor}" for major, minor in (version, NEWEST))
    return (
        f"The install failed on Python {ours}, for which some dependencies may have no build yet. The newest that "
        f"Perudo supports is {newest}. To fetch and use that, run: PYTHON=$(scripts/python {newest}) scripts/setup"
    )


def run(command: list[str | Path], failure: str) -> None:
    if subprocess.run(command, stdout=sys.stderr).returncode:
        sys.exit(f"perudo: {failure}")


if __name__ == "__main__":
    try:
        main(sys.argv[1])
    except PermissionError as error:
        sys.exit(f"perudo: Cannot write {error.filename}. Run this in a checkout of your own.")
    except KeyboardInterrupt:
        sys.exit(130)
