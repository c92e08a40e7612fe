"""The web process around Django: the ASGI gateway, its thread pool, streams, middleware and health checks."""
