"""From a mail that arrives to a move. `games.replies` reads it."""
