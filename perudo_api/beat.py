"""Celery's application for beat. Beat sends tasks by name, so it saves half its memory by not loading them."""

from celery import Celery

import perudo_api.celery  # noqa: F401 (chooses the settings, and how to log)

app = Celery("perudo", fixups=[], set_as_current=False)
app.config_from_object("django.conf:settings", namespace="CELERY")
