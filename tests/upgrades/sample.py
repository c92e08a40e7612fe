"""What the maker of a sample and its tests share."""

import hashlib
from pathlib import Path

ROOT = Path(__file__).parents[2]
RELEASES = sorted((ROOT / "tests" / "data" / "releases").iterdir())


def migrations(source):
    """Return a hash of each, by its path."""
    paths = (path for app in ("accounts", "games", "perudo_api") for path in source.glob(f"{app}/**/migrations/0*.py"))
    return {
        str(path.relative_to(source)): hashlib.sha256(path.read_text().encode()).hexdigest() for path in sorted(paths)
    }


def next_move(view):
    """Doubt, or else open as low as may be."""
    legal = view["you"]["legal"]
    return "dudo" if legal["dudo"] else "{min}x{face}".format(**legal["bids"][0])
