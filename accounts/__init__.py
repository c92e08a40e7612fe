"""People and programs that play: who they are, and how they prove it."""
