"""The settings of a drill with `--without`."""

from perudo_api import settings
from perudo_api.settings import *  # noqa: F403

INSTALLED_APPS = [*settings.INSTALLED_APPS, "scripts.drills.weakened.Weakened"]
