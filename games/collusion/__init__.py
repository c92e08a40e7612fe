"""A signal that two players share their hands, for a human to judge. Plain Python."""
