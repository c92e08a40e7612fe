"""User accounts: profiles, authentication, notification preferences and rate limits."""
