"""The way in which the embedded services say that they cannot run."""


class LocalError(Exception):
    """One line that names the cause and what to do about it."""
