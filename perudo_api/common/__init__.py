"""What every app needs, and that knows nothing of accounts or games."""
