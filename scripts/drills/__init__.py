"""Fault drills on a private copy of the system, on loopback. docs/drills.md describes them."""
