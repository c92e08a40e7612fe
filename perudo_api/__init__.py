"""The project: settings, the web and Celery entry points, and the `perudo` command."""

from perudo_api import compat

compat.install()
