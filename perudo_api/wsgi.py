"""The entry point for `manage.py runserver` and for WSGI servers. `perudo up` uses `asgi`."""

import atexit
import os

from django.core.wsgi import get_wsgi_application

from perudo_api.common import settings_file

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "perudo_api.settings")
with settings_file.locating_errors():
    application = get_wsgi_application()

from games.clocks.heartbeat import HeartbeatThread
from perudo_api.server.probe import probes

_heartbeat = HeartbeatThread(probes=probes())
_heartbeat.start()
atexit.register(_heartbeat.close)
