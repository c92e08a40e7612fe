"""The dashboard at /admin/. Its pages only read; each button calls `games.moderation`."""
