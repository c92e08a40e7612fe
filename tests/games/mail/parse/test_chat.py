import pytest

from games.engine.moves import DUDO, bid
from games.mail.parse.commands import NOT_ALONE, UNKNOWN, Ask, Play, Say
from games.mail.parse.message import read_message

THREE_FOURS = Play(bid(3, 4))
FULL_LINE = "that was a really close round and I never thought that anyone here"


@pytest.mark.parametrize(
    ("body", "command", "chat"),
    [
        ("say Good luck, all!", Say(), "Good luck, all!"),
        ("Hi,\nSay: resign\n\nThanks,\nAnn\nTel 020 7946 0356", Say(), "resign"),
        ("say:\nhello there", Say(), "hello there"),
        ("скажи: всем привет\nAnn", Say(), "всем привет"),
        ("say good game. Cheers, Ann", Say(), "good game."),
        ("say hi\n--\nAnn\nMaking pots since 1982", Say(), "hi"),
        (f"say {FULL_LINE}\nwould see it\ncheers", Say(), f"{FULL_LINE} would see it"),
        (f"say {FULL_LINE}\nbest wishes", Say(), FULL_LINE),
        (f"say {'x' * 3000}", Say(), "x" * 3000),
        ("3x4\nsay I nearly called dudo", THREE_FOURS, "I nearly called dudo"),
        ("чат удачи!\n3х4", THREE_FOURS, "удачи!"),
        ("3x4\nsay nice\nmy dice are all sixes", Ask(THREE_FOURS), "nice"),
        ("say I nearly called\ndudo", Ask(Play(DUDO)), "I nearly called"),
        (f"say {FULL_LINE}\ndudo", Ask(Play(DUDO)), FULL_LINE),
        (f"say {FULL_LINE}\nMy dice are all sixes", NOT_ALONE, ""),
        ("say I will never\nresign", NOT_ALONE, ""),
        ("say 3x4", Ask(THREE_FOURS), ""),
        ("I say dudo", Play(DUDO), ""),
        ("Say, that was close", UNKNOWN, ""),
        (f"{FULL_LINE} might\nsay such a thing", UNKNOWN, ""),
        ("3x4\n--\nAnn\nSay yes to pottery", Ask(THREE_FOURS), ""),
    ],
    ids=lambda value: ascii(value)[-30:],
)
def test_chat(body, command, chat):
    reply = read_message(f"From: ann@example.org\n\n{body}".encode())
    assert (reply.command, reply.chat) == (command, chat)
