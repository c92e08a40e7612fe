"""Finds, starts and stops the services that run from the data folder."""
