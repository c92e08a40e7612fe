"""Positions and moves as short text: hands "12266 11255", moves "3x4", "1x3!" (declaring palifico), "dudo"."""

from games.engine.errors import Refusal
from games.engine.game import play
from games.engine.moves import read_move
from games.engine.round import open_round
from games.engine.rules import read_rules


def read_hands(text):
    return tuple(tuple(int(die) for die in hand.strip("-")) for hand in text.split())


def move_json(text):
    if "x" not in text:
        return {"type": text}
    quantity, face = text.rstrip("!").split("x")
    return {"type": "bid", "quantity": int(quantity), "face": int(face)} | ({"palifico": True} if "!" in text else {})


class Position:
    def __init__(self, hands, bids="", *, opener=0, fell_to_one=False, **rules):
        self.hands = read_hands(hands)
        dice = [len(hand) for hand in self.hands]
        self.round = open_round(read_rules(rules), 1, dice, opener, fell_to_one=fell_to_one)
        for text in bids.split():
            self.round = self.play(text)

    def play(self, text, seat=None):
        return play(self.round, self.hands, self.round.to_move if seat is None else seat, read_move(move_json(text)))

    def refusal(self, text, seat=None):
        try:
            self.play(text, seat)
        except Refusal as refused:
            return refused.code
        return None
