"""A game whose rounds end in every way but a timeout, whatever dice are rolled."""

from collections import Counter

from tests.support.match import Match


def new_match(*players):
    """Return the match, and its three players in playing order from the one who opens."""
    match = Match(*players, rules={"dice": 2, "aces_wild": False, "palifico": "off"})
    opener = match.to_move
    return match, players[opener:] + players[:opener]


def play_every_outcome(match, first, second, third):
    """Play one round at a time, and yield its `effect` and `verdict`."""

    def play_round(caller, call, *, exact):
        dice = Counter(die for player in match.players for die in match.view(player)["you"]["hand"])
        face = (max if exact else min)(range(1, 7), key=lambda face: dice[face])
        match.play(f"{dice[face] + (not exact)}x{face}")
        return match.play(call, caller)

    def outcome(game):
        return game["last_round"]["outcome"]["effect"], game["last_round"]["outcome"]["verdict"]

    yield outcome(play_round(second, "calza", exact=True))
    yield outcome(play_round(third, "dudo", exact=True))
    yield outcome(play_round(first, "dudo", exact=True))
    yield outcome(play_round(third, "calza", exact=True))
    yield outcome(play_round(first, "calza", exact=False))
    yield outcome(play_round(third, "dudo", exact=False))
    yield outcome(match.play("resign", third))
