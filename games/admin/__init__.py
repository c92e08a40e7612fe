"""The dashboard at /admin/. Its pages are read-only, and each action calls a function in `games.moderation`."""
