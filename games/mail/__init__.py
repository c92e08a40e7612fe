"""Playing by mail: parsing a reply, acting on it, and composing the emails and pushes about a game."""
