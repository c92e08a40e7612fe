"""Delivering notifications, with retries, by mail, push and webhook. It knows nothing of games."""
