"""Reading a game record. This checks its structure; `replay` checks its moves and dice."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from games.engine.dice import FACES, MAX_ENTROPY_ITEMS, SECRET_BYTES, Attempt, Hands, highest, read_entropy
from games.engine.errors import Malformed
from games.engine.moves import Move, read_move
from games.engine.rules import MAX_PLAYERS, MIN_PLAYERS, Rules, read_rules
from games.engine.values import read_boolean, read_integer, read_list, read_object

FORMAT = "perudo-record/1"
MAX_ROUNDS = 10_000
MAX_MOVES = 1_000  # In one round. The longest possible has 361.
MAX_ATTEMPTS = 1_000
MAX_NAME_LENGTH = 200
MAX_REDEALS = 1_000
MAX_ROUND_NUMBER = 2**31 - 1


@dataclass(frozen=True, slots=True)
class Redeal:
    """A restore from a backup. The dice from `round` on come from its new secret."""

    round: int
    roll_off: bool
    commitment: bytes | None
    secret: bytes | None = field(repr=False)


@dataclass(frozen=True, slots=True)
class Fairness:
    commitment: bytes | None = None
    entropy: tuple[str, ...] = ()
    secret: bytes | None = field(default=None, repr=False)
    redeals: tuple[Redeal, ...] = ()


@dataclass(frozen=True, slots=True)
class Record:
    """`rounds` is left unread, so that a fault in a late round does not hide the earlier ones."""

    rules: Rules
    players: tuple[str, ...]
    roll_off: tuple[Attempt, ...]
    palifico_due: bool
    fairness: Fairness
    rounds: list[Any]


def read_record(data: object) -> Record:
    given = {key: value for key, value in read_object("record", data).items() if value is not None}
    if not isinstance(name := given.get("format"), str) or name.strip().casefold() != FORMAT:
        raise Malformed("format", f'Give "{FORMAT}", the only format that this version reads.')
    players = tuple(_read_name(name) for name in read_list("players", given.get("players"), MIN_PLAYERS, MAX_PLAYERS))
    return Record(
        rules=read_rules(given.get("rules", {}), ignore_unknown=True),
        players=players,
        roll_off=_read_roll_off(given.get("roll_off", []), len(players)),
        palifico_due=read_boolean("palifico_due", given.get("palifico_due", False)),
        fairness=_read_fairness(given.get("fairness", {})),
        rounds=read_list("rounds", given.get("rounds"), 0, MAX_ROUNDS),
    )


def read_round(data: object, record: Record) -> tuple[Hands, list[Any]]:
    """Return a round's hands, sorted, and its moves, unread."""
    given = read_object("round", data)
    seats = len(record.players)
    hands = tuple(
        tuple(sorted(_read_die("hands", die) for die in read_list(f"hands[{seat}]", hand, 0, record.rules.dice)))
        for seat, hand in enumerate(read_list("hands", given.get("hands"), seats, seats))
    )
    return hands, read_list("moves", given.get("moves"), 0, MAX_MOVES)


def read_round_number(data: object, record: Record, expected: int) -> int:
    """Round numbers are consecutive, except after a restore, where they jump to the redeal's `round`."""
    jumps = [redeal.round for redeal in record.fairness.redeals]
    if not jumps or (given := read_object("round", data).get("number")) is None:
        return expected
    number = read_integer("number", given, expected, MAX_ROUND_NUMBER)
    if number != expected and number not in jumps:
        raise Malformed("number", f"This is round {expected}, or else the `round` of a redeal.")
    return number


def read_seated_move(data: object, record: Record) -> tuple[int, Move]:
    seat = read_integer("seat", read_object("move", data).get("seat"), 0, len(record.players) - 1)
    return seat, read_move(data, ignore_unknown=True)


def _read_name(name: object) -> str:
    if not isinstance(name, str) or len(name) > MAX_NAME_LENGTH:
        raise Malformed("players", f"Give each name as text of up to {MAX_NAME_LENGTH} characters.")
    return name


def _read_die(where: str, die: object) -> int:
    return read_integer(where, die, FACES[0], FACES[-1])


def _read_roll_off(data: object, seats: int) -> tuple[Attempt, ...]:
    attempts: list[Attempt] = []
    for given in read_list("roll_off", data, 0, MAX_ATTEMPTS):
        attempt = tuple(
            None if die is None else _read_die("roll_off", die) for die in read_list("roll_off", given, seats, seats)
        )
        due = highest(attempts[-1]) if attempts else list(range(seats))
        if len(due) == 1:
            raise Malformed("roll_off", f"Attempt {len(attempts)} has a winner, so no other follows.")
        if [seat for seat, die in enumerate(attempt) if die] != due:
            raise Malformed("roll_off", f"In attempt {len(attempts) + 1}, seats {due} roll, and only they.")
        attempts.append(attempt)
    if attempts and len(highest(attempts[-1])) > 1:
        raise Malformed("roll_off", "The last attempt is a tie. Those tied for highest roll again.")
    return tuple(attempts)


def _read_fairness(data: object) -> Fairness:
    given = read_object("fairness", data)
    entropy, redeals = given.get("entropy"), given.get("redeals")
    fairness = Fairness(
        commitment=_read_hex("commitment", given.get("commitment")),
        entropy=tuple(
            map(read_entropy, read_list("entropy", [] if entropy is None else entropy, 0, MAX_ENTROPY_ITEMS))
        ),
        secret=_read_hex("secret", given.get("secret")),
        redeals=tuple(map(_read_redeal, read_list("redeals", [] if redeals is None else redeals, 0, MAX_REDEALS))),
    )
    if any(earlier.round > later.round for earlier, later in pairwise(fairness.redeals)):
        raise Malformed("redeals", "Give them oldest first.")
    if any((redeal.secret is None) != (fairness.secret is None) for redeal in fairness.redeals):
        raise Malformed("redeals", "Give every secret of the game, or none.")
    return fairness


def _read_redeal(data: object) -> Redeal:
    given = {key: value for key, value in read_object("redeals", data).items() if value is not None}
    return Redeal(
        round=read_integer("redeals.round", given.get("round"), 1, MAX_ROUND_NUMBER),
        roll_off=read_boolean("redeals.roll_off", given.get("roll_off", False)),
        commitment=_read_hex("redeals.commitment", given.get("commitment")),
        secret=_read_hex("redeals.secret", given.get("secret")),
    )


def _read_hex(name: str, value: object) -> bytes | None:
    if value is None:
        return None
    try:
        if isinstance(value, str) and len(raw := bytes.fromhex(value)) == SECRET_BYTES:
            return raw
    except ValueError:
        pass
    raise Malformed(name, f"Give {2 * SECRET_BYTES} hexadecimal digits.")
