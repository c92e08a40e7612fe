"""The client behind `perudo play`. It uses the public API and the standard library, and knows no rule of the game."""
