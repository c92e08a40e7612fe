"""The code behind `perudo backup`, `perudo restore` and `perudo doctor`."""
