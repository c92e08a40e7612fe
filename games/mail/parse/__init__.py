"""Reading a player's email reply into a command, in plain Python."""
