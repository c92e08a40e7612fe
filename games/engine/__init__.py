"""The rules of Perudo in plain Python. Dice and time come in as arguments."""
