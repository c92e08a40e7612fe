"""Adding a finished game to the signals of cheating. They punish nobody: a moderator reads them."""

from collections.abc import Sequence
from itertools import permutations

from games.collusion import evidence
from games.engine.moves import Move, MoveType
from games.models import Game, Pairing, Seat, Standing
from games.selectors.state import RoundState
from perudo_api.common.database.writing import columns_of

GIVEN_UP_BY_ROUND = 2


def count_pairings(
    game: Game, seats: Sequence[Seat], standings: dict[int, Standing], rounds: Sequence[RoundState]
) -> None:
    """Call it with the standings locked, which covers every pair of their players."""
    users = [seat.user_id for seat in seats]
    stored = {(row.user_id, row.partner_id): row for row in Pairing.objects.filter(user__in=users, partner__in=users)}
    pairs = {}
    for seat, other in permutations(seats, 2):
        pair = stored.get((seat.user_id, other.user_id)) or Pairing(user=seat.user, partner=other.user)  # type: ignore[arg-type]
        pair.games += 1
        gave_up = other.out in ("resigned", "forfeit") and len(rounds) <= GIVEN_UP_BY_ROUND
        pair.gifts += game.rated and game.seat_count == 2 and gave_up
        pairs[seat.number, other.number] = pair
    for state in rounds:
        caller = state.row.caller
        if caller is not None and caller in standings and not state.row.stand_in:
            call = Move(MoveType(state.row.call))
            for partner, found in evidence.of_round(state.position(game.rules), state.hands, caller, call).items():
                _add(standings[caller], found)
                if (caller, partner) in pairs:
                    _add(pairs[caller, partner], found)
    for (caller, _), pair in pairs.items():
        finding = evidence.judge(_of(pair), _of(standings[caller]))
        pair.calls, pair.right, pair.expected = finding.calls, finding.right, finding.expected
        pair.score, pair.flagged = finding.score, finding.flagged
    every = columns_of(Pairing)
    Pairing.objects.bulk_create(pairs.values(), update_conflicts=True, unique_fields=["id"], update_fields=every)


def _of(row: Pairing | Standing) -> evidence.Evidence:
    return tuple(row.evidence) or evidence.NONE


def _add(row: Pairing | Standing, found: evidence.Evidence) -> None:
    row.evidence = list(evidence.add(_of(row), found))
