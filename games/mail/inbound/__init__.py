"""From a mail that arrives to a move. `games.mail.parse` reads it."""
