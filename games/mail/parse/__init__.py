"""Parsing a player's email reply into a command. It is plain Python, with no Django."""
