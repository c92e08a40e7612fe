"""Games of Perudo: the rules, their storage and the doors to them."""
