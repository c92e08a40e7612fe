"""The routes of accounts, and the authentication that all routes use."""
