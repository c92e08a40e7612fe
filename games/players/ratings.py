"""Ratings and statistics, counted from each finished game. `games.play.results` calls `count_game` once for each."""

from collections.abc import Iterable, Iterator, Sequence
from uuid import UUID

from openskill.models import PlackettLuce

from accounts.models import User
from games.bots.odds import chance
from games.engine.moves import MoveType
from games.models import Event, Game, HouseRating, HouseRatingChange, PlayerStats, RatingChange, Seat
from games.models.move import OWN_SOURCES, Source
from games.models.stats import FIRST_RATING
from games.play import events
from games.play.records import decisions
from games.play.state import GameState, RoundState, load_every_round
from games.players.program_games import rated_seats
from perudo_api.common.database.reading import array, build, run, run_for_json
from perudo_api.common.database.writing import columns_of, store

BLUFF = 0.5  # A bid that was less likely than this to hold, given its bidder's own dice.
_POINTS = 20  # Rating points for each unit of openskill's mu.

_LOCK_STATS = (
    "SELECT to_json(s)::text FROM games_standing s WHERE user_id = ANY(%s::uuid[]) ORDER BY user_id FOR UPDATE"
)
_WITHOUT_STATS = """
    SELECT id FROM unnest(%s::uuid[]) id WHERE NOT EXISTS (SELECT FROM games_standing WHERE user_id = id) ORDER BY id"""
_TURNS = """
    SELECT seat, source, count(*) FROM games_storedmove
    WHERE game_id = %s AND status = 'applied' AND seat = clock_seat AND source = ANY(%s::text[]) GROUP BY 1, 2"""


def annulled_among(games: Iterable[Game]) -> set[UUID]:
    unrated = [game for game in games if not game.rated]
    return set(Event.objects.filter(game__in=unrated, type=events.ResultAnnulled.type).values_list("game", flat=True))


def uncount_result(state: GameState) -> None:
    """Take a counted game out of its players' games, wins and ratings. Their turns and moves still count."""
    places = {seat.user_id: seat.place for seat in state.seats if seat.user_id}
    for player in PlayerStats.objects.select_for_update().filter(user__in=list(places)).order_by("pk"):
        player.games -= 1
        player.wins -= places[player.pk] == 1
        player.save()
    reverse_rating_changes(state.game)


def reverse_rating_changes(game: Game) -> None:
    """Undo a game's effect on ratings by adding opposite entries. Later games are not recalculated."""
    changes = {change.user_id: change for change in game.rating_changes.all()}
    for player in PlayerStats.objects.select_for_update().filter(user__in=list(changes)).order_by("pk"):
        steps = {"mu_step": -changes[player.pk].mu_step, "sigma_step": -changes[player.pk].sigma_step}
        player.mu, player.sigma = player.mu + steps["mu_step"], max(player.sigma + steps["sigma_step"], 0.1)
        before, player.rating = player.rating, _displayed_rating(player.mu)
        game.rating_changes.create(user_id=player.pk, before=before, after=player.rating, compensates=True, **steps)
        player.rated_games -= 1
        player.save()
    if change := HouseRatingChange.objects.filter(game=game).first():
        house = _lock_house(change.house_id)
        house.mu, house.sigma = house.mu - change.mu_step, max(house.sigma - change.sigma_step, 0.1)
        house.rating, house.rated_games = _displayed_rating(house.mu), house.rated_games - 1
        house.save()
        change.delete()


def _lock_house(level: str) -> HouseRating:
    """Call it after locking the players' statistics."""
    HouseRating.objects.bulk_create([HouseRating(level=level)], ignore_conflicts=True)
    return HouseRating.objects.select_for_update().get(level=level)


def _displayed_rating(mu: float) -> int:
    return round(FIRST_RATING + _POINTS * (mu - PlackettLuce().mu))


def lock_stats(state: GameState) -> dict[int, PlayerStats]:
    """Return the statistics of each seat that still has an account, by seat number, locked for update."""
    seats = [seat for seat in state.seats if seat.user]
    users = array(seat.user_id for seat in seats)
    # Rows are inserted and locked in one order, so that two games with the same players cannot deadlock.
    if missing := run(_WITHOUT_STATS, users):
        PlayerStats.objects.bulk_create([PlayerStats(user_id=key) for (key,) in missing], ignore_conflicts=True)
    rows = [build(PlayerStats, row) for row in run_for_json(_LOCK_STATS, users)]
    by_user = {row.pk: row for row in rows}
    return {seat.number: by_user[seat.user_id] for seat in seats if seat.user_id}


def count_game(state: GameState) -> None:
    game, stats = state.game, lock_stats(state)
    seats = [state.seats[number] for number in stats]
    if not annulled_among([game]):
        for seat in seats:
            stats[seat.number].games += 1
            stats[seat.number].wins += seat.place == 1
    _count_turns(game, stats)
    _count_moves(game, stats, load_every_round(game))
    # Guests are not rated: anyone can create one, and could then gain points by beating it.
    rated = [(seat, stats[seat.number]) for seat in seats if seat.user and seat.user.kind == User.Kind.PERSON]
    deleted = [seat for seat in state.seats if seat.parting_skill and seat.number not in stats]
    rated += [(seat, PlayerStats(mu=seat.parting_skill[0], sigma=seat.parting_skill[1])) for seat in deleted]
    changes = list(_rate(game, rated)) if game.rated and len(rated) > 1 else []
    if programs := rated_seats(state):
        changes += _rate(game, [(seat, _lock_house(seat.bot) if seat.bot else stats[seat.number]) for seat in programs])
    store(changed=[(row, columns_of(PlayerStats)) for row in stats.values()], new=changes)


def _count_turns(game: Game, stats: dict[int, PlayerStats]) -> None:
    for seat, source, count in run(_TURNS, game.pk, array([*OWN_SOURCES, Source.TIMEOUT])):
        if seat in stats:
            stats[seat].turns += count
            stats[seat].turns_in_time += count if source != Source.TIMEOUT else 0


def _count_moves(game: Game, stats: dict[int, PlayerStats], rounds: list[RoundState]) -> None:
    for state in rounds:
        for view, made in decisions(state, game.rules):
            if made.stand_in or not (player := stats.get(made.seat)):
                continue
            right = state.row.loser != made.seat
            if made.move.type == MoveType.BID:
                player.bids += 1
                player.bluffs += round(chance(view, made.move), 4) < BLUFF  # As the review shows it.
            elif made.move.type == MoveType.DUDO:
                player.dudos += 1
                player.dudos_right += right
            else:
                player.calzas += 1
                player.calzas_right += right


def _rate(game: Game, players: Sequence[tuple[Seat, PlayerStats | HouseRating]]) -> Iterator[RatingChange]:
    model = PlackettLuce()
    teams = [[model.rating(mu=player.mu, sigma=player.sigma)] for _, player in players]
    results = model.rate(teams, ranks=[seat.place or 0 for seat, _ in players])
    for (_, player), [new] in zip(players, results, strict=True):
        if player.pk is None:
            continue
        rating = _displayed_rating(new.mu)
        steps = {"mu_step": new.mu - player.mu, "sigma_step": new.sigma - player.sigma}
        before, player.mu, player.sigma, player.rating = player.rating, new.mu, new.sigma, rating
        player.rated_games += 1
        if isinstance(player, HouseRating):
            player.save()
            HouseRatingChange.objects.create(game=game, house=player, **steps)
        else:
            yield RatingChange(game=game, user_id=player.pk, before=before, after=rating, **steps)
