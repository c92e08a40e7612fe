"""The `perudo` command: a module for each subcommand."""
