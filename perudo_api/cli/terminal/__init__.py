"""The client behind `perudo play`. It uses the public API, needs no third-party package, and has no game rules."""
