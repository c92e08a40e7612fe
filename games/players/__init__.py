"""A player across their games: ratings, profiles, availability, export and account deletion."""
