"""Adding a finished game to the signs of cheating. They trigger no sanction: a moderator reads them."""

from collections.abc import Sequence
from itertools import permutations

from django.db import transaction
from django.db.models import Q, QuerySet

from accounts.models import User
from games.engine.moves import Move, MoveType
from games.models import Game, PairEvidence, PlayerStats, Seat
from games.moderation import collusion
from games.moderation.permissions import audit, require_over_player
from games.play.state import GameState, RoundState, load_every_round
from games.players.ratings import lock_stats
from perudo_api.common.database.reading import array, build, run_for_json
from perudo_api.common.database.writing import columns_of, store

GIVEN_UP_BY_ROUND = 2

_PAIRS_AMONG = """
    SELECT to_json(p)::text FROM games_pairing p WHERE user_id = ANY(%s::uuid[]) AND partner_id = ANY(%s::uuid[])"""


def count_game(state: GameState) -> None:
    """`games.play.results` calls this once for each finished game."""
    stats = lock_stats(state)
    rounds = load_every_round(state.game)
    update_pair_evidence(state.game, [state.seats[number] for number in stats], stats, rounds)
    store(changed=[(row, ("evidence",)) for row in stats.values()])


def update_pair_evidence(
    game: Game, seats: Sequence[Seat], stats: dict[int, PlayerStats], rounds: Sequence[RoundState]
) -> None:
    """The rows in `stats` must be locked. Those locks also protect the row of each pair of their players."""
    users = array(seat.user_id for seat in seats)
    rows = [build(PairEvidence, row) for row in run_for_json(_PAIRS_AMONG, users, users)]
    stored = {(row.user_id, row.partner_id): row for row in rows}
    pairs = {}
    for seat, other in permutations(seats, 2):
        pair = stored.get((seat.user_id, other.user_id)) or PairEvidence(user=seat.user, partner=other.user)  # type: ignore[arg-type]
        pair.games += 1
        gave_up = other.out in ("resigned", "forfeit") and len(rounds) <= GIVEN_UP_BY_ROUND
        pair.gifts += game.rated and game.seat_count == 2 and gave_up
        pairs[seat.number, other.number] = pair
    for state in rounds:
        caller = state.row.caller
        if caller is not None and caller in stats and not state.row.stand_in:
            call = Move(MoveType(state.row.call))
            for partner, found in collusion.of_round(state.position(game.rules), state.hands, caller, call).items():
                _add(stats[caller], found)
                if (caller, partner) in pairs:
                    _add(pairs[caller, partner], found)
    for (caller, _), pair in pairs.items():
        finding = collusion.judge(_of(pair), _of(stats[caller]))
        pair.calls, pair.right, pair.expected = finding.calls, finding.right, finding.expected
        pair.score, pair.flagged = finding.score, finding.flagged
    every = tuple(
        column for column in columns_of(PairEvidence) if not column.startswith(("reviewed_", "user", "partner"))
    )
    for pair in stored.values():
        store(changed=[(pair, every)])
    store(new=[pair for pair in pairs.values() if pair._state.adding])


def visible_to(staff: User) -> QuerySet[PairEvidence]:
    return PairEvidence.objects.exclude(Q(user=staff) | Q(partner=staff))


def mark_dealt_with(*, staff: User, pair: PairEvidence, reason: str) -> None:
    require_over_player(staff, pair.user)
    reviewed = {"reviewed_gifts": pair.gifts, "reviewed_score": pair.score if pair.flagged else None}
    with transaction.atomic():
        PairEvidence.objects.filter(pk=pair.pk).update(**reviewed)
        audit(staff, "review_signs", pair.user, reason, {}, {"partner": str(pair.partner_id)})


def _of(row: PairEvidence | PlayerStats) -> collusion.Evidence:
    return tuple(row.evidence) or collusion.NONE


def _add(row: PairEvidence | PlayerStats, found: collusion.Evidence) -> None:
    row.evidence = list(collusion.add(_of(row), found))
