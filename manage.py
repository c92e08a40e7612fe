#!/usr/bin/env python
"""Django's command line. It is `perudo manage`, so it starts the embedded Postgres when it has to."""

import sys

from perudo_api.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["manage", *sys.argv[1:]]))
