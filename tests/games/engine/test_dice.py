import hashlib
import hmac
from collections import Counter

from games.engine.dice import Cup, highest

SECRET = bytes(range(32))


def test_dice_follow_the_published_recipe():
    mix = hashlib.sha256("ann\nбо".encode()).hexdigest()
    skipped = 0
    for number in range(1, 100):
        stream = hmac.new(SECRET, f"{mix}:round:{number}:1:0".encode(), hashlib.sha256).digest()
        skipped += max(stream[:5]) >= 252
        hand = sorted([byte % 6 + 1 for byte in stream if byte < 252][:5])
        assert Cup(SECRET, ["ann", "бо"]).deal(number, [0, 5]) == ((), tuple(hand))
    assert skipped


def test_faces_come_equally_often():
    counts = Counter(Cup(SECRET).roll("many", 60_000))
    assert sum((counts[face] - 10_000) ** 2 / 10_000 for face in range(1, 7)) < 20.5  # Chi-squared, p = 0.001.


def test_only_those_tied_for_highest_roll_again():
    attempts = Cup(SECRET).roll_off(12)
    assert len(attempts) > 1
    assert [seat for seat, die in enumerate(attempts[1]) if die] == highest(attempts[0])
    assert len(highest(attempts[-1])) == 1
