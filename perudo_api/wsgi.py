"""The entry point for `manage.py runserver` and for WSGI servers. `perudo up` uses `asgi`."""

import atexit
import os

import django
from django.core.wsgi import get_wsgi_application

from perudo_api.common import settings_file

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "perudo_api.settings")
with settings_file.locating_errors():
    django.setup(set_prefix=False)
application = get_wsgi_application()

from games.clocks.heartbeat import HeartbeatThread  # noqa: E402 (models load only after the set-up)
from perudo_api.server.probe import probes  # noqa: E402

_heartbeat = HeartbeatThread(probes=probes())
_heartbeat.start()
atexit.register(_heartbeat.close)
