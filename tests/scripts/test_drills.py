import subprocess
import sys

from scripts.drills.weakened import GUARANTEES


def test_each_guarantee_can_still_be_taken_out():
    """A patch fails if the function that it names is gone. The patches are never undone, hence the subprocess."""
    script = "import django; django.setup(); from scripts.drills.weakened import GUARANTEES as all_"
    script += "; print(len([take_out() for take_out in all_.values()]))"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert done.stdout == f"{len(GUARANTEES)}\n", done.stderr
