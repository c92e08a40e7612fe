"""User accounts: profiles, authentication, notification preferences and rate limits."""

import perudo_api  # noqa: F401 (it installs the import hook for the names of earlier releases)
