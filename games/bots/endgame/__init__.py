"""Two players with one die each: the game, its solver, and the solved tables that `hard` plays from."""
