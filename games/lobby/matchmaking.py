"""Matchmaking: seating strangers together by speed, table size and rating."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Annotated, TypedDict
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from accounts.blocks import blocked_pairs
from accounts.models import User
from games.engine.pace import SPEEDS, Pace
from games.engine.rules import Rules
from games.lobby.seats import create_game, is_under_game_limit, require_can_play
from games.models import Search
from games.models.game import OPEN, Visibility
from games.models.stats import stats_of
from perudo_api.common.database.reading import run
from perudo_api.common.database.transactions import advisory_lock
from perudo_api.common.error_texts import ErrorText
from perudo_api.common.json_types import Choices, Timestamp, format_time
from perudo_api.common.problems import Problem, forbidden, invalid_field

FIRST_GAP = 150  # The largest difference in rating that a new search accepts.
# By speed: the time in which that difference doubles, and how long a search lasts. A live search expires soon, so
# that a game does not start for someone who has left.
_WAITS = {
    "live": (timedelta(seconds=15), timedelta(minutes=3)),
    "hourly": (timedelta(minutes=2), timedelta(hours=1)),
    "daily": (timedelta(minutes=10), timedelta(days=3)),
}
_MAX_SEARCHES = 1000


class SearchJson(TypedDict):
    speed: Annotated[str, Choices(SPEEDS)]
    seats: int
    rated: bool
    or_unrated: bool
    with_programs: bool
    expires_at: Timestamp


class MatchmakingJson(TypedDict):
    status: Annotated[str, Choices(["none", "waiting", "matched", "expired"])]
    search: SearchJson | None
    game: str | None


def search(
    *, player: User, speed: str, seats: int, rated: bool, or_unrated: bool = False, with_programs: bool = False
) -> Search:
    """Repeating a search renews it and keeps its place in the queue, or returns it if it has found a game."""
    if rated and player.kind == User.Kind.GUEST:
        detail = ErrorText("guests_are_unrated", "Guests are not rated. Search with `rated` false, or register.")
        raise forbidden(detail)
    if with_programs and rated and not or_unrated and player.kind != User.Kind.PROGRAM:
        detail = ErrorText(
            "programs_are_unrated", "A game with a program is unrated. Send `or_unrated` true, or `rated` false."
        )
        raise invalid_field("with_programs", detail)
    with transaction.atomic():
        _lock_the_queue()
        now, wanted = timezone.now(), {"speed": speed, "seats": seats, "rated": rated, "or_unrated": or_unrated}
        wanted["with_programs"] = with_programs
        asked = Search.objects.filter(user=player, expires_at__gt=now, **wanted)
        if matched := asked.filter(game__status__in=OPEN).first():
            return matched
        require_can_play(player)
        same = asked.filter(game=None).first()
        times = {"created_at": same.created_at if same else now, "expires_at": now + _WAITS[speed][1]}
        Search(user=player, rating=stats_of(player).rating, **wanted, **times).save()
        make_matches()
        return Search.objects.get(user=player)


def stop_searching(*, player: User) -> None:
    with transaction.atomic():
        _lock_the_queue()
        Search.objects.filter(user=player).delete()


def is_anyone_waiting() -> bool:
    """The periodic jobs ask this first, since on most runs nobody is."""
    return bool(run("SELECT 1 FROM games_search WHERE game_id IS NULL AND expires_at > %s LIMIT 1", timezone.now()))


def make_matches() -> None:
    if not is_anyone_waiting():
        return
    with transaction.atomic():
        now = timezone.now()
        waiting = lock_waiting(now)
        blocked = blocked_pairs(search.pk for search in waiting)
        rated = [search for search in waiting if search.rated]
        seated = _fill_tables([search for search in rated if not _is_program(search)], blocked, now)
        seated |= _fill_tables([search for search in rated if _is_program(search)], blocked, now)
        unrated = [search for search in waiting if (search.or_unrated or not search.rated) and search not in seated]
        _fill_tables(unrated, blocked, now)


def lock_waiting(now: datetime) -> list[Search]:
    """Return the searches that have no game yet, oldest first. Call it in a transaction."""
    _lock_the_queue()
    live = Search.objects.filter(game=None, expires_at__gt=now, user__banned=False, user__leaving=False)
    return list(live.select_related("user").order_by("created_at")[:_MAX_SEARCHES])


def has_waited(search: Search, now: datetime) -> bool:
    """Return whether its range of ratings has doubled once."""
    return now - search.created_at >= _WAITS[search.speed][0]


def _fill_tables(searches: list[Search], blocked: set[frozenset[UUID]], now: datetime) -> set[Search]:
    pools: dict[tuple[str, int], list[Search]] = defaultdict(list)
    for search in searches:
        pools[search.speed, search.seats].append(search)
    seated: set[Search] = set()
    for pool in pools.values():
        while pool:
            if table := _table_for(pool.pop(0), pool, blocked, now):
                seated.update(table)
                pool[:] = [search for search in pool if search not in seated]
                seat(table)
    return seated


def _table_for(first: Search, others: list[Search], blocked: set[frozenset[UUID]], now: datetime) -> list[Search]:
    """Fill a table for `first`, who has waited longest, with the searches nearest in rating."""
    gap = FIRST_GAP * 2 ** min((now - first.created_at) / _WAITS[first.speed][0], 10)
    table = [first]
    for other in sorted(others, key=lambda other: abs(other.rating - first.rating)):
        if abs(other.rating - first.rating) > gap:
            break
        if all(_may_meet(other, seated, blocked) for seated in table):
            table.append(other)
        if len(table) == first.seats:
            return table
    return []


def _is_program(search: Search) -> bool:
    return search.user.kind == User.Kind.PROGRAM


def _may_meet(one: Search, other: Search, blocked: set[frozenset[UUID]]) -> bool:
    people = [search for search in (one, other) if not _is_program(search)]
    return frozenset((one.pk, other.pk)) not in blocked and (len(people) != 1 or people[0].with_programs)


def seat(table: list[Search], programs: Sequence[User] = ()) -> None:
    """Start the game of these searches. `programs` fill its other seats."""
    first = table[0]
    try:
        state = create_game(
            host=first.user,
            others=[*(search.user for search in table[1:]), *programs],
            seats=first.seats,
            visibility=Visibility.PUBLIC,
            rated=not programs and all(search.rated and _is_program(search) == _is_program(first) for search in table),
            rules=Rules(),
            pace=Pace(turn_seconds=SPEEDS[first.speed]),
        )
    except Problem:  # Someone has filled their quota of games since they began to search.
        over_limit = [search.user for search in table if not is_under_game_limit(search.user)]
        Search.objects.filter(user__in=over_limit).delete()
    else:
        Search.objects.filter(user__in=[search.user for search in table]).update(game=state.game)


def _lock_the_queue() -> None:
    advisory_lock("matchmaking")


def search_json(search: Search | None) -> MatchmakingJson:
    if search is None:
        return {"status": "none", "search": None, "game": None}
    wanted: SearchJson = {
        "speed": search.speed,
        "seats": search.seats,
        "rated": search.rated,
        "or_unrated": search.or_unrated,
        "with_programs": search.with_programs,
        "expires_at": format_time(search.expires_at),
    }
    status = "matched" if search.game_id else "waiting" if search.expires_at > timezone.now() else "expired"
    return {"status": status, "search": wanted, "game": str(search.game_id) if search.game_id else None}
