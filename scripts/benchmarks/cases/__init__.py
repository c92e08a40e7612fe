"""A module for each case. Its `measure` takes the size, of which 1 is the whole, and returns figures."""
