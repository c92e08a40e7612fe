"""Profiles, the leaderboard, and a player's past games."""

from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from accounts.selectors import user_view
from games.models import Game, Search, Seat, Standing
from games.models.game import Status, Visibility
from games.selectors.state import load_states
from games.selectors.views import Json, game_view
from perudo_api.common.paging import Page, paginate
from perudo_api.common.snapshot import snapshot
from perudo_api.common.times import stamp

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


def standing_of(user: User) -> Standing:
    return Standing.objects.filter(user=user).first() or Standing(user=user)


def profile_view(user: User, standing: Standing) -> Json:
    return {
        "user": user_view(user),
        "created_at": stamp(user.created_at),
        "rating": standing.rating,
        "rated_games": standing.rated_games,
        "provisional": standing.rated_games < PROVISIONAL_GAMES,
        "reliability": standing.reliability,
        "statistics": {name: getattr(standing, name) for name in STATISTICS},
    }


def leaderboard(*, min_games: int, cursor: str | None, limit: int) -> Page[Json]:
    ranked = Standing.objects.filter(rated_games__gt=0, rated_games__gte=min_games, user__banned=False)
    page = paginate(ranked.select_related("user"), "-rating", cursor, limit)
    return Page([profile_view(standing.user, standing) for standing in page.items], page.cursor)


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
        results.append({"game": game_view(state, viewer), "place": state.require_seat(player).place, "rating": rating})
    return Page(results, page.cursor)


def search_view(search: Search | None) -> Json:
    if search is None:
        return {"status": "none", "search": None, "game": None}
    wanted = {
        "speed": search.speed,
        "seats": search.seats,
        "rated": search.rated,
        "expires_at": stamp(search.expires_at),
    }
    status = "matched" if search.game_id else "waiting" if search.expires_at > timezone.now() else "expired"
    return {"status": status, "search": wanted, "game": search.game_id and str(search.game_id)}
