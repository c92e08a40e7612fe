"""Computer players, and the review of a move. Each sees what one seat sees, and no more."""
