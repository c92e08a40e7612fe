"""The project: settings, the web and Celery entry points, and the `perudo` command."""
