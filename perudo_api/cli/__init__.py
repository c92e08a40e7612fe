"""The `perudo` command and its subcommands."""
