"""A game before it starts: creating it, seats, invitations, matchmaking, rematches and listing."""
