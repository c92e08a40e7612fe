"""The short way to Postgres, for the few statements that every move and every read makes.

The ORM takes ten times as long to write such a statement as Postgres takes to run it. Everything else uses the ORM.
"""
