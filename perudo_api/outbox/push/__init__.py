"""Sends one notification over HTTP. Independent of Django: all configuration is passed as arguments."""
