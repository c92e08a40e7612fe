import pytest

from games.engine.moves import DUDO, Move, MoveType, bid
from games.engine.orders import Order
from games.mail.parse.commands import NOT_ALONE, Ask, Play, Say
from games.mail.parse.message import read_message
from games.mail.parse.numbered import read_numbered

CALL, BID = Play(DUDO), Play(bid(3, 4))


@pytest.mark.parametrize(
    ("body", "commands"),
    [
        ("1: dudo\n2. 3x4\n3) resign", {1: CALL, 2: BID, 3: Ask(Play(Move(MoveType.RESIGN)))}),
        ("Hi,\n\ngame 2: 3x4\ndudo if 6+\n\nThanks,\nAnn\n020 7946 0356", {2: Play(bid(3, 4), (Order(DUDO, min=6),))}),
        ("игра 1: не верю\n\n2 - три четвёрки", {1: CALL, 2: BID}),
        ("1: dudo, 2: 3 4", {1: CALL, 2: BID}),
        ("1:\ndudo\n2:3x4", {1: CALL, 2: BID}),
        ("1: dudo\n2: 3x4 maybe", {1: CALL, 2: Ask(BID)}),
        ("1: dudo\n2: resign\nor the other way round", {1: Ask(CALL), 2: NOT_ALONE}),
        ("1: dudo\n\nCheers,\nAnn\n\n2: 3x4", {1: Ask(CALL), 2: Ask(BID)}),
        ("1: dudo\n2: dudo\n1: 3x4", {1: Ask(BID), 2: Ask(CALL)}),
        ("1: say hello\n2: 3x4", {1: Say(), 2: BID}),
        ("3 4", {}),
        ("3x4", {}),
        ("10:30 is fine", {}),
    ],
)
def test_numbered(body, commands):
    assert read_numbered(read_message(f"From: ann@example.org\n\n{body}".encode()).text) == commands
