"""Commands inside generated prose are never carried out, and moves inside courtesies always are."""

import random

import pytest

from games.engine.moves import CALZA, DUDO, bid
from games.mail.parse.commands import Ask, Play, Unclear
from games.mail.parse.message import read_message

MOVES = {
    **dict.fromkeys(["3x4", "Three fours.", "3 4", "I bid 3 4s", "три четвёрки"], bid(3, 4)),
    **dict.fromkeys(["dudo", "Liar!", "I call", "Не верю"], DUDO),
    **dict.fromkeys(["calza", "Spot on", "в точку"], CALZA),
}
OTHER_COMMANDS = (
    "Jonti|dudo if 6 or more|no orders|resign|I resign|сдаюсь|yes|no|да|vacation|vacation 5 days|отпуск до 3 января|"
    "unsubscribe|subscribe|pause|resume|rematch|start|language ru|every bid on|digest on|quiet hours 22:00-08:00|"
    "add address bo@example.org"
)
WORDS = (
    "scrap belay tempting sleep kettle neighbour reckon perhaps never the on wish whistle garden Tuesday withdraw",
    "отставить погоди заманчиво чайник сосед думаю вряд ли если огород вторник забудь свисток передумал",
)
SYLLABLES = ("zor blim kwa thu pleg vru snid glo", "жур плем хво дры щуп кря зюм фло")
GREETINGS = ["", "Hi Bo,", "Hello!", "Dear Siobhan,", "Good morning all", "Привет!", "Sorry for the delay."]
SIGN_OFFS = ["", "Thanks!", "Cheers,\nTiberius", "Best, Tib", "- T.", "Good luck :)", "С уважением,\nАнна Перова"]
SIGNATURES = [
    "",
    "Sent from my iPhone",
    "-- \nTiberius\nPGP: 4F2A 99C1 0B7D 22E4",
    "Отправлено из мобильной Почты Mail.ru",
    "-- \nTiberius Okonkwo\nSenior software engineer | Larkmoor Freight Ltd\nT +44 20 7946 0356\nwww.example.org",
    "Tiberius Okonkwo, PhD (he/him)\nDepartment of Chemistry\n12 Lantern Wharf, Suite 5x2\nSpringfield, IL 62701",
    "Перова Анна\nведущий инженер отдела разработки\nООО «Ромашка»\nтел.: +7 (495) 123-45-67",
    "This email is confidential. If you are not the intended recipient, do not\nread it, and notify the sender.",
]
QUOTE = "On 1 Jan 2027 at 09:30, Perudo <turns@example.net> wrote:\n> Dudo"


def read(*pieces):
    body = "\n\n".join(filter(None, pieces))
    return read_message(f"From: Tiberius Okonkwo <tokonkwo@example.org>\n\n{body}".encode()).command, body


def prose(rng):
    """Half of the sentences are of invented words, which can be on no list of the parser."""
    language = rng.randrange(2)
    if rng.random() < 0.5:
        words = rng.choices(WORDS[language].split(), k=rng.randint(1, 7))
    else:
        words = ["".join(rng.choices(SYLLABLES[language].split(), k=2)) for _ in range(rng.randint(1, 7))]
    return rng.choice([str, str.capitalize])(" ".join(words)) + rng.choice(["", "", ".", "!", "?", "..."])


@pytest.mark.parametrize("seed", range(3))
def test_a_command_with_prose_anywhere_is_never_carried_out(seed):
    rng = random.Random(seed)
    for _ in range(400):
        command = rng.choice([*MOVES, *OTHER_COMMANDS.split("|")])
        pieces = [rng.choice(GREETINGS), command, rng.choice(SIGN_OFFS), rng.choice(SIGNATURES), QUOTE]
        # A slogan in a signature does not spoil these, and cannot be told from prose.
        place = rng.randrange(2 if command in ("yes", "no", "да", "unsubscribe") else len(pieces))
        joints = [" ", ", ", ". ", " - ", "\n", "\n\n"]
        if place == 1 and rng.random() < 0.5:
            pieces[1] = prose(rng) + rng.choice(joints) + command
        else:
            pieces[place] += rng.choice(
                joints if place == 1 else ["\n\n", "\n\nP.S. ", "\n-- \n"][: place + 1]
            ) + prose(rng)
        outcome, body = read(*pieces)
        assert isinstance(outcome, Ask | Unclear), body
        assert "RESIGN" not in repr(outcome), body


def test_a_move_with_only_courtesies_and_a_signature_is_always_played():
    rng = random.Random(0)
    for _ in range(500):
        text, move = rng.choice(list(MOVES.items()))
        above = rng.choice(["\n", "\n\n"]).join([rng.choice(GREETINGS), text, rng.choice(SIGN_OFFS)])
        outcome, body = read(above, rng.choice(SIGNATURES), QUOTE)
        assert outcome == Play(move), body
