"""Replays a game record, checking every move and die."""

import unicodedata
from dataclasses import dataclass, field, replace
from typing import Any

from games.engine.dice import Cup, Hands, commitment, highest
from games.engine.errors import Malformed, Refusal
from games.engine.game import Ending, play
from games.engine.moves import Move
from games.engine.record import Fairness, Record, Redeal, read_record, read_round, read_round_number, read_seated_move
from games.engine.round import Round, open_round, players_left


@dataclass(slots=True)
class PlayedRound:
    """`position` is the round after its last bid; `ending` is None if the record stops before the round does."""

    position: Round
    hands: Hands
    moves: list[tuple[int, Move]] = field(default_factory=list)
    ending: Ending | None = None


@dataclass(frozen=True, slots=True)
class Fault:
    """`round` and `move` count from 1, and are None if the fault is not in a round or a move."""

    code: str
    detail: str
    round: int | None = None
    move: int | None = None


@dataclass(slots=True)
class Replay:
    record: Record | None = None
    rounds: list[PlayedRound] = field(default_factory=list)
    fault: Fault | None = None

    @property
    def winner(self) -> int | None:
        return self.rounds[-1].ending.winner if self.rounds and self.rounds[-1].ending else None

    def as_json(self) -> dict[str, Any]:
        fault = self.fault
        return {
            "rounds": [_ending_as_json(played.ending) for played in self.rounds if played.ending],
            "winner": self.winner,
            "error": fault and {"code": fault.code, "round": fault.round, "move": fault.move, "detail": fault.detail},
        }


def replay(data: object) -> Replay:
    """Play a record up to its end or its first fault."""
    result = Replay()
    round_number = move_number = None
    try:
        record = result.record = read_record(data)
        _check_secrets(record)
        for round_number, round_data in enumerate(record.rounds, 1):  # noqa: B007 (a fault reports it)
            move_number = None
            hands, moves = read_round(round_data, record)
            if result.rounds:
                position = _following_round(result.rounds[-1], hands)
            else:
                move_number = 1
                opener = _first_opener(record, hands, moves)
                move_number = None
                position = _first_round(record, hands, opener)
            position = replace(position, number=read_round_number(round_data, record, position.number))
            cup = _cup(record.fairness, [r for r in record.fairness.redeals if r.round <= position.number])
            if cup and hands != cup.deal(position.number, position.dice):
                raise _not_from(cup, "These hands do")
            result.rounds.append(PlayedRound(position, hands))
            for move_number, move_data in enumerate(moves, 1):  # noqa: B007 (a fault reports it)
                _play(result.rounds[-1], *read_seated_move(move_data, record))
    except Refusal as refused:
        result.fault = Fault(refused.code, refused.detail, round_number, move_number)
    return result


def _cup(fairness: Fairness, redeals: list[Redeal]) -> Cup | None:
    secret = redeals[-1].secret if redeals else fairness.secret
    return Cup(secret, fairness.entropy) if secret else None


def _check_secrets(record: Record) -> None:
    fairness = record.fairness
    if fairness.secret and fairness.commitment and fairness.commitment.hex() != commitment(fairness.secret):
        raise Refusal("unfair_dice", "The secret is not the one that was committed to.")
    for redeal in fairness.redeals:
        if redeal.secret and redeal.commitment and redeal.commitment.hex() != commitment(redeal.secret):
            raise Refusal("unfair_dice", f"The secret from round {redeal.round} is not the one that was committed to.")
    cup = _cup(fairness, [redeal for redeal in fairness.redeals if redeal.roll_off])
    if cup and record.roll_off and list(record.roll_off) != cup.roll_off(len(record.players)):
        raise _not_from(cup, "The roll-off does")


def _not_from(cup: Cup, subject: str) -> Refusal:
    detail = f"{subject} not follow from the secret and the entropy."
    if not all(unicodedata.is_normalized("NFC", text) for text in cup.entropy):
        detail += (
            " The entropy has accents apart from their letters. If a program saved it so, that has changed the dice:"
            " try the record as the server gave it."
        )
    return Refusal("unfair_dice", detail)


def _first_opener(record: Record, hands: Hands, moves: list[Any]) -> int | None:
    if record.roll_off:
        return highest(record.roll_off[-1])[0]
    if not moves:
        return None
    seat, _ = read_seated_move(moves[0], record)
    if not hands[seat]:
        raise Refusal("not_playing", f"Seat {seat} has no dice.")
    return seat


def _first_round(record: Record, hands: Hands, opener: int | None) -> Round:
    dice = [len(hand) for hand in hands]
    if players_left(dice) < 2:
        raise Malformed("hands", "At least two players must have dice.")
    if opener is None:  # No move shows who opens, and none depends on it.
        return open_round(record.rules, 1, dice, dice.index(max(dice)))
    if not dice[opener]:
        raise Malformed("hands", f"Seat {opener} won the roll-off, but has no dice.")
    if record.palifico_due and dice[opener] != 1:
        raise Malformed("palifico_due", f"The opener, seat {opener}, has {dice[opener]} dice, not one.")
    return open_round(record.rules, 1, dice, opener, fell_to_one=record.palifico_due)


def _following_round(previous: PlayedRound, hands: Hands) -> Round:
    if previous.ending is None:
        raise Malformed("rounds", "The round before this one has no end. Only the last may be unfinished.")
    position = previous.ending.next_round
    if position is None:
        raise Refusal("game_not_active", "The game was won in the round before this one.")
    for seat, (hand, dice) in enumerate(zip(hands, position.dice, strict=True)):
        if len(hand) != dice:
            raise Malformed("hands", f"Seat {seat} has {dice} dice in this round, but its hand shows {len(hand)}.")
    return position


def _play(played: PlayedRound, seat: int, move: Move) -> None:
    if played.ending and played.ending.winner is not None:
        raise Refusal("game_not_active", "The game was won with the move before this one.")
    if played.ending:
        raise Malformed("moves", "The round ended with the move before this one. Begin a new round, with new hands.")
    outcome = play(played.position, played.hands, seat, move)
    played.moves.append((seat, move))
    if isinstance(outcome, Ending):
        played.ending = outcome
    else:
        played.position = outcome


def _ending_as_json(ending: Ending) -> dict[str, Any]:
    return {
        "call": ending.call,
        "count": ending.count,
        "loser": ending.loser,
        "gainer": ending.gainer,
        "dice": list(ending.dice),
        "next_opener": ending.next_round and ending.next_round.opener,
    }
