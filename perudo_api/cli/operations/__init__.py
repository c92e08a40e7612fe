"""What an operator does to a server: backups, checks, metrics and keys."""
