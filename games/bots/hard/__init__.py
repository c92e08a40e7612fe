"""The `hard` level: it infers the other hands from the bids, and looks ahead to the reply to its own."""
