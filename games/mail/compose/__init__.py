"""The text of every email and push about a game, composed at the moment of sending.

Each `compose` activates the recipient's language, and the other functions use whichever language is active.
An example of a move must never stand alone on a line, because a reply that quotes it could be read as that move.
"""
