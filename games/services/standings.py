"""Counting a finished game into its players' ratings and statistics, exactly once.

It is a transaction of its own, since no user's row may be written under a game's lock.
"""

import logging
from collections.abc import Iterator
from datetime import timedelta

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import Count
from django.utils import timezone
from openskill.models import PlackettLuce

from accounts.models import User
from games.models import Game, RatingChange, Round, Seat, Standing, Tally
from games.models.move import OWN_SOURCES, MoveStatus, Source
from games.models.standing import FIRST_RATING
from games.selectors.history import review_round
from games.selectors.state import GameState, RoundState, load_rounds, load_state
from games.services.pairings import count_pairings
from perudo_api.common.database.writing import columns_of, store

logger = logging.getLogger(__name__)

BATCH = 20
BLUFF = 0.5  # A bid that was less likely than this to hold, given its bidder's own dice.
_POINTS = 20  # For each unit of openskill's.


def tally_due() -> None:
    for _ in range(BATCH):
        with transaction.atomic():
            due = Tally.objects.filter(due_at__lte=timezone.now()).order_by("due_at")
            if not (tally := due.select_for_update(skip_locked=True).first()):
                return
            try:
                with transaction.atomic():
                    _count(load_state(tally.game_id))
                    tally.delete()
            except (OperationalError, InterfaceError):
                raise
            except Exception:
                logger.exception("Game %s cannot be counted. It will be tried again.", tally.game_id)
                Tally.objects.filter(game=tally.game_id).update(due_at=timezone.now() + timedelta(minutes=10))


def compensate(game: Game) -> None:
    """Take back what a game did to ratings, with an entry of its own. Later games stand as they were counted."""
    changes = {change.user_id: change for change in game.rating_changes.all()}
    for player in Standing.objects.select_for_update().filter(user__in=list(changes)).order_by("pk"):
        steps = {"mu_step": -changes[player.pk].mu_step, "sigma_step": -changes[player.pk].sigma_step}
        player.mu, player.sigma = player.mu + steps["mu_step"], max(player.sigma + steps["sigma_step"], 0.1)
        before, player.rating = player.rating, _shown(player.mu)
        game.rating_changes.create(user_id=player.pk, before=before, after=player.rating, compensates=True, **steps)
        player.rated_games -= 1
        player.save()


def _shown(mu: float) -> int:
    return round(FIRST_RATING + _POINTS * (mu - PlackettLuce().mu))


def _count(state: GameState) -> None:
    game, seats = state.game, [seat for seat in state.seats if seat.user and not seat.user.leaving]
    seats.sort(key=lambda seat: str(seat.user_id))
    Standing.objects.bulk_create([Standing(user=seat.user) for seat in seats], ignore_conflicts=True)
    # Locked in one order, so that two games with the same players cannot deadlock.
    locked = Standing.objects.select_for_update().filter(user__in=[seat.user for seat in seats]).order_by("pk")
    by_user = {standing.pk: standing for standing in locked}
    standings = {seat.number: by_user[seat.user_id] for seat in seats if seat.user_id}
    for seat in seats:
        standings[seat.number].games += 1
        standings[seat.number].wins += seat.place == 1
    _count_turns(game, standings)
    rounds = load_rounds(list(Round.objects.filter(game=game)))
    _count_moves(game, standings, rounds)
    count_pairings(game, seats, standings, rounds)
    # A guest costs nothing to make, so beating one must be worth nothing.
    rated = [(seat, standings[seat.number]) for seat in seats if seat.user and seat.user.kind != User.Kind.GUEST]
    departed = [seat for seat in state.seats if seat.parting_skill and seat.number not in standings]
    rated += [(seat, Standing(mu=seat.parting_skill[0], sigma=seat.parting_skill[1])) for seat in departed]
    changes = list(_rate(game, rated)) if game.rated and len(rated) > 1 else []
    store(changed=[(standing, columns_of(Standing)) for standing in standings.values()], new=changes)


def _count_turns(game: Game, standings: dict[int, Standing]) -> None:
    moves = game.moves.filter(status=MoveStatus.APPLIED, source__in=[*OWN_SOURCES, Source.TIMEOUT])
    for seat, clock_seat, source, count in moves.values_list("seat", "clock_seat", "source").annotate(Count("pk")):
        if seat == clock_seat and seat in standings:
            standings[seat].turns += count
            standings[seat].turns_in_time += count if source != Source.TIMEOUT else 0


def _count_moves(game: Game, standings: dict[int, Standing], rounds: list[RoundState]) -> None:
    for state in rounds:
        for move in review_round(state, game.rules)["moves"]:
            if move.get("stand_in") or not (standing := standings.get(move["seat"])):
                continue
            right = state.row.loser != move["seat"]
            if move["type"] == "bid":
                standing.bids += 1
                standing.bluffs += move["chance"] < BLUFF
            elif move["type"] == "dudo":
                standing.dudos += 1
                standing.dudos_right += right
            else:
                standing.calzas += 1
                standing.calzas_right += right


def _rate(game: Game, players: list[tuple[Seat, Standing]]) -> Iterator[RatingChange]:
    model = PlackettLuce()
    teams = [[model.rating(mu=player.mu, sigma=player.sigma)] for _, player in players]
    results = model.rate(teams, ranks=[seat.place or 0 for seat, _ in players])
    for (_, player), [new] in zip(players, results, strict=True):
        if player.pk is None:
            continue
        rating = _shown(new.mu)
        steps = {"mu_step": new.mu - player.mu, "sigma_step": new.sigma - player.sigma}
        yield RatingChange(game=game, user_id=player.pk, before=player.rating, after=rating, **steps)
        player.mu, player.sigma, player.rating = new.mu, new.sigma, rating
        player.rated_games += 1
