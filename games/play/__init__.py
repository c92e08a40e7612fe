"""Playing a game: loading and locking it, applying moves, and presenting it to a viewer."""
