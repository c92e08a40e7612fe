"""Describes a replayed game in English, for `perudo replay`."""

from collections.abc import Iterator, Sequence

from games.engine.dice import ACE, highest
from games.engine.game import Ending
from games.engine.moves import Move, MoveType
from games.engine.outcome import Effect, round_outcome
from games.engine.record import Fairness
from games.engine.replay import Fault, PlayedRound, Replay

_MOVES = {
    MoveType.DUDO: "calls dudo (Doodoo)",
    MoveType.CALZA: "calls calza (Jonti)",
    MoveType.RESIGN: "resigns",
    MoveType.TIMEOUT_DIE: "runs out of time",
    MoveType.FORFEIT: "forfeits on time",
    MoveType.REMOVED: "is removed by a moderator",
}
_EFFECTS = {
    Effect.LOST_DIE: "loses a die, and has {left}",
    Effect.LOST_LAST_DIE: "is out",
    Effect.LEFT_GAME: "is out",
    Effect.REGAINED_DIE: "is right, and regains a die",
    Effect.KEPT_FULL_HAND: "is right, but has no die to regain",
}


def narrate(replay: Replay) -> Iterator[str]:
    if record := replay.record:
        names = [name.strip() or f"Seat {seat}" for seat, name in enumerate(record.players)]
        for attempt in record.roll_off:
            yield "Roll-off: " + ", ".join(f"{names[seat]} {die}" for seat, die in enumerate(attempt) if die) + "."
        if record.roll_off:
            yield f"{names[highest(record.roll_off[-1])[0]]} opens."
        restores = {redeal.round for redeal in record.fairness.redeals}
        for played, given in zip(replay.rounds, record.rounds, strict=False):
            if played.position.number in restores:
                yield "The game is restored from a backup. From here on, the dice come from a new secret."
            if given.get("conceded") is True and played.ending and played.ending.void_reason == "resigned":
                yield f"Only bots are left, so {names[played.moves[-1][0]]} concedes."
            else:
                yield from _describe_round(played, names)
        if replay.winner is not None:
            yield f"{names[replay.winner]} wins."
        elif not replay.fault:
            yield "The record ends before the game does."
        if record.fairness.secret and not replay.fault:
            yield _describe_fairness(record.fairness)
    if replay.fault:
        yield _describe_fault(replay.fault)


def _describe_fairness(fairness: Fairness) -> str:
    if not fairness.redeals:
        fits = ", which fits the commitment" if fairness.commitment else ". The record has no commitment"
        return f"Every die follows from the secret{fits}."
    committed = fairness.commitment and all(redeal.commitment for redeal in fairness.redeals)
    fits = ", which fit their commitments" if committed else ". The record lacks a commitment"
    return f"Every die follows from the {len(fairness.redeals) + 1} secrets{fits}."


def _describe_round(played: PlayedRound, names: Sequence[str]) -> Iterator[str]:
    yield f"Round {played.position.number}{', palifico (Calzon)' if played.position.palifico else ''}"
    shown = (f"{names[seat]} {' '.join(map(str, hand))}" for seat, hand in enumerate(played.hands) if hand)
    yield f"  Hands: {', '.join(shown)}."
    for seat, move in played.moves:
        yield f"  {names[seat]} {_describe_move(move)}."
    if played.ending:
        yield f"  {_describe_count(played, played.ending)} {_describe_result(played, played.ending, names)}"


def _describe_move(move: Move) -> str:
    if move.type != MoveType.BID:
        return _MOVES[move.type]
    return f"{'declares palifico and ' if move.palifico else ''}bids {move.quantity}×{move.face}"


def _describe_count(played: PlayedRound, ending: Ending) -> str:
    if ending.count is None:
        return "The round is void."
    standing = played.position.bids[-1]
    wild = ", with aces" if played.position.aces_wild and standing.face != ACE else ""
    return f"The table shows {ending.count}×{standing.face}{wild}."


def _describe_result(played: PlayedRound, ending: Ending, names: Sequence[str]) -> str:
    dice_before = played.position.dice
    outcome = round_outcome(ending.call, ending.caller, ending.loser, ending.void_reason, dice_before, ending.dice)
    return f"{names[outcome.seat]} {_EFFECTS[outcome.effect].format(left=ending.dice[outcome.seat])}."


def _describe_fault(fault: Fault) -> str:
    places = [f"{name} {number}" for name, number in (("round", fault.round), ("move", fault.move)) if number]
    return f"Error{' in ' if places else ''}{', '.join(places)} ({fault.code}): {fault.detail}"
