"""Random games under random options."""

import json
from dataclasses import asdict
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from games.engine.dice import FACES, Cup, commitment, highest
from games.engine.game import Ending, play
from games.engine.legal import legal, refusal
from games.engine.moves import CALZA, DUDO, Move, MoveType, bid
from games.engine.narration import narrate
from games.engine.replay import replay
from games.engine.round import open_round
from games.engine.rules import CHOICES, OPTIONS, Rules

options = {name: st.sampled_from(CHOICES[name]) if name in CHOICES else st.booleans() for name in OPTIONS}
any_rules = st.builds(Rules, **options | {"dice": st.integers(1, 5)})
VOIDS = [MoveType.RESIGN, MoveType.TIMEOUT_DIE, MoveType.FORFEIT, MoveType.REMOVED]


def random_game(rules, players, seed, inspect=lambda position: None):
    rng = Random(seed)
    cup = Cup(rng.randbytes(32), ["salt"])
    roll_off = cup.roll_off(players)
    position = open_round(rules, 1, [rules.dice] * players, highest(roll_off[-1])[0])
    rounds, endings = [], []
    while position:
        assert position.number < 500, "The game does not end."
        hands, moves = cup.deal(position.number, position.dice), []
        while not isinstance(position, Ending):
            inspect(position)
            assert legal(position, position.to_move).moves(), "The player to move has no move."
            seat = rng.choice([s for s, dice in enumerate(position.dice) if dice] + [position.to_move] * players)
            if choices := [Move(rng.choice(VOIDS))] if rng.random() < 0.02 else legal(position, seat).moves():
                moves.append({"seat": seat, **(move := rng.choice(choices)).as_json()})
                position = play(position, hands, seat, move)
        rounds.append({"hands": hands, "moves": moves})
        endings.append(position)
        position = position.next_round
    fairness = {"secret": cup.secret.hex(), "commitment": commitment(cup.secret), "entropy": cup.entropy}
    record = {"format": "perudo-record/1", "rules": asdict(rules), "players": list("ABCDEFGHIJKL"[:players])}
    return json.loads(json.dumps(record | {"roll_off": roll_off, "rounds": rounds, "fairness": fairness})), endings


@settings(max_examples=50)
@given(any_rules, st.integers(2, 4), st.integers())
def test_the_listed_moves_are_exactly_the_accepted_ones(rules, players, seed):
    def inspect(position):
        quantities = range(1, position.dice_in_play + 2)
        every = [DUDO, CALZA] + [bid(q, f, palifico=p) for q in quantities for f in FACES for p in (False, True)]
        for seat in range(players):
            accepted = {move for move in every if refusal(position, seat, move) is None}
            if position.palifico:  # Declaring what is already so is the same move, and is not listed twice.
                accepted = {bid(move.quantity, move.face) if move.palifico else move for move in accepted}
            assert accepted == set(legal(position, seat).moves())
            assert set(filter(legal(position, seat).allows, every)) == accepted

    random_game(rules, players, seed, inspect)


@settings(max_examples=100)
@given(any_rules, st.integers(2, 12), st.integers())
def test_every_game_ends_and_its_record_replays_to_the_same_result(rules, players, seed):
    record, endings = random_game(rules, players, seed)
    assert [ending.out.place for ending in endings if ending.out] == list(range(players, 1, -1))
    assert all(0 <= dice <= rules.dice for ending in endings for dice in ending.dice)
    result = replay(record)
    assert (result.fault, [played.ending for played in result.rounds]) == (None, endings)
    assert f"{record['players'][endings[-1].winner]} wins." in narrate(result)


junk = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 13) | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["seat", "type", "x"]), inner),
    max_leaves=5,
)


@settings(max_examples=300)
@given(st.integers(0, 5), junk, st.randoms(use_true_random=False))
def test_a_damaged_record_gets_a_verdict_and_never_a_crash(seed, value, rng):
    record, _ = random_game(Rules(dice=2), 3, seed)
    if rng.random() < 0.8:
        del record["fairness"]
    holder = record
    while True:
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (holder[key] and isinstance(holder[key], dict | list) and rng.random() < 0.85):
            break
        holder = holder[key]
    holder[key] = value
    result = replay(record)
    assert list(narrate(result))
    assert json.dumps(result.as_json())
