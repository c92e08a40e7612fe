"""Carrying out the commands of a reply, through the same functions as the API."""
