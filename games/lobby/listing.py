"""Listing games: a player's own, the public ones, and those with a free seat."""

from collections.abc import Sequence
from dataclasses import asdict

from django.db.models import Exists, Expression, F, JSONField, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Greatest, Least

from accounts.blocks import blocked_either_way
from accounts.models import User
from games.engine.pace import MAX_TURN_SECONDS
from games.engine.rules import PRESETS
from games.models import Game, Seat
from games.models.game import TURN_SECONDS, Status, Visibility, json_hash
from games.models.stats import stats_of
from games.play.reading import up_to_date
from games.play.state import GameState, load_states
from perudo_api.common.database.transactions import snapshot
from perudo_api.common.filters import Filter, alternatives
from perudo_api.common.paging import Page, paginate


def awaiting_move_of(player: User) -> QuerySet[Game]:
    return Game.objects.filter(status=Status.ACTIVE, seats__user=player, seats__number=F("to_move"))


def list_games(
    *, player: User | None, status: Filter[str], your_turn: bool | None, cursor: str | None, limit: int
) -> Page[GameState]:
    """List a player's games or, with no player, the public ones. Newest first, but by deadline for `your_turn`."""
    if player is None:
        games = Game.objects.filter(visibility=Visibility.PUBLIC)
    elif your_turn:
        games = awaiting_move_of(player)
    else:
        games = Game.objects.filter(seats__user=player)
        if your_turn is not None:
            games = games.exclude(pk__in=awaiting_move_of(player))
    return page_of_games(
        games, status=status, cursor=cursor, limit=limit, order="deadline" if your_turn else "-created_at"
    )


def page_of_games(
    games: QuerySet[Game], *, status: Filter[str], cursor: str | None, limit: int, order: str = "-created_at"
) -> Page[GameState]:
    with snapshot():
        page = paginate(games.filter(status__in=alternatives(status)) if status else games, order, cursor, limit)
        states = load_states(page.items)
    return Page([up_to_date(state) for state in states], page.cursor)


def open_lobbies(
    *,
    viewer: User | None,
    seats: Filter[int],
    rated: Filter[bool],
    preset: Filter[str],
    min_turn_seconds: int,
    max_turn_seconds: int,
    cursor: str | None,
    limit: int,
) -> Page[GameState]:
    taken = Seat.objects.filter(game=OuterRef("pk"))
    games = Game.objects.filter(
        ~Exists(taken.filter(number__gte=OuterRef("seat_count") - OuterRef("held_seats") - 1)),
        visibility=Visibility.PUBLIC,
        status=Status.WAITING,
    )
    games = games.alias(turn_seconds=TURN_SECONDS, rules_hash=json_hash("rule_options"))
    if (min_turn_seconds, max_turn_seconds) != (0, MAX_TURN_SECONDS):
        games = games.filter(turn_seconds__range=(min_turn_seconds, max_turn_seconds))
    presets = [Value(asdict(PRESETS[name]), JSONField()) for name in alternatives(preset)]
    games = games.filter(
        _one_of("seat_count", [Value(number) for number in alternatives(seats)]),
        _one_of("rules_hash", [json_hash(options) for options in presets]),
        Q(rule_options__in=presets) if presets else Q(),
        Q(rated=alternatives(rated)[0]) if len(set(alternatives(rated))) == 1 else Q(),
    )
    if viewer:
        games = games.exclude(Exists(taken.filter(user__in=blocked_either_way(viewer))))
        games = games.exclude(turned_away__contains=[viewer.pk])
        games = games.filter(min_reliability__lte=stats_of(viewer).reliability or 0)
    with snapshot():
        page = paginate(games, "-created_at", cursor, limit)
        return Page(load_states(page.items), page.cursor)


def _one_of(column: str, values: Sequence[Expression]) -> Q:
    """Postgres checks a range in the index that it scans, but a list only after it has read the row."""
    if len(values) < 2:
        return Q(*((column, value) for value in values))
    return Q((f"{column}__range", (Least(*values), Greatest(*values))), (f"{column}__in", values))
