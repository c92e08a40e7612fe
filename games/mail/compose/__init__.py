"""The words of every notification about a game, made when it is sent."""
