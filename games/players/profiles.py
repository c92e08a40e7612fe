"""Profiles, the leaderboard, and a player's past games."""

from django.db.models import Q

from accounts.models import User
from accounts.users import user_json
from games.models import Game, PlayerStats, Seat
from games.models.game import Status, Visibility
from games.play.presenters import Json, game_json
from games.play.state import load_states
from perudo_api.common.database.transactions import snapshot
from perudo_api.common.json_types import format_time
from perudo_api.common.paging import Page, paginate

STATISTICS = (
    "games",
    "wins",
    "turns",
    "turns_in_time",
    "bids",
    "bluffs",
    "dudos",
    "dudos_right",
    "calzas",
    "calzas_right",
)
PROVISIONAL_GAMES = 5


def profile_json(user: User, standing: PlayerStats) -> Json:
    return {
        "user": user_json(user),
        "created_at": format_time(user.created_at),
        "rating": standing.rating,
        "rated_games": standing.rated_games,
        "provisional": standing.rated_games < PROVISIONAL_GAMES,
        "reliability": standing.reliability,
        "statistics": {name: getattr(standing, name) for name in STATISTICS},
    }


def leaderboard(*, min_games: int, cursor: str | None, limit: int) -> Page[Json]:
    ranked = PlayerStats.objects.filter(rated_games__gt=0, rated_games__gte=min_games, user__banned=False)
    page = paginate(ranked.select_related("user"), "-rating", cursor, limit)
    return Page([profile_json(standing.user, standing) for standing in page.items], page.cursor)


def past_games(*, player: User, viewer: User | None, cursor: str | None, limit: int) -> Page[Json]:
    visible = Q(visibility=Visibility.PUBLIC)
    if viewer:
        visible |= Q(pk__in=Seat.objects.filter(user=viewer).values("game"))
    with snapshot():
        games = Game.objects.filter(visible, seats__user=player, status=Status.FINISHED)
        page = paginate(games, "-finished_at", cursor, limit)
        changes = {
            change.game_id: change for change in player.rating_changes.filter(game__in=page.items, game__rated=True)
        }
        states = load_states(page.items)
    results = []
    for state in states:
        change = changes.get(state.game.pk)
        rating = change and {"before": change.before, "after": change.after}
        results.append({"game": game_json(state, viewer), "place": state.require_seat(player).place, "rating": rating})
    return Page(results, page.cursor)
