"""Sends one notification over HTTP. It knows nothing of Django, and all its configuration comes in as arguments."""
