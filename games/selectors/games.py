"""Finding games."""

from collections.abc import Iterable
from dataclasses import asdict
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import Exists, F, OuterRef

from accounts.models import User
from accounts.services.blocks import estranged
from games.engine.pace import MAX_TURN_SECONDS
from games.engine.rules import PRESETS
from games.models import Game, Seat
from games.models.game import OPEN, Status, Visibility
from games.selectors.players import standing_of
from games.selectors.state import GameState, load_state, load_states, no_such_game
from perudo_api.common.database.reading import array, run
from perudo_api.common.paging import Page, paginate
from perudo_api.common.snapshot import snapshot

_PROGRESS = """
    SELECT g.id, g.status, g.seq, g.chat_count FROM games_seat s JOIN games_game g ON g.id = s.game_id
    WHERE s.user_id = %s AND (g.status = ANY(%s::text[]) OR g.finished_at >= %s OR g.id = ANY(%s::uuid[]))"""
_VERSIONS = "SELECT id::text, seq::bigint + chat_count FROM games_game WHERE id = ANY(%s::uuid[])"


class Progress(NamedTuple):
    pk: UUID
    status: str
    seq: int
    chat_count: int


def game_state(*, game_id: UUID, viewer: User | None) -> GameState:
    state = load_state(game_id)
    state.require_visible(viewer)
    return state


def visible_game(*, game_id: UUID, viewer: User | None) -> Game:
    """Like `game_state`, for those who need no more than the game's row."""
    game = Game.objects.filter(pk=game_id).first()
    if game and (game.visibility == Visibility.PUBLIC or (viewer and game.seats.filter(user=viewer).exists())):
        return game
    raise no_such_game()


def list_games(
    *, player: User | None, status: str | None, your_turn: bool | None, cursor: str | None, limit: int
) -> Page[GameState]:
    """List a player's games or, with no player, the public ones. Newest first, but by deadline for `your_turn`."""
    awaited = {"status": Status.ACTIVE, "seats__user": player, "seats__number": F("to_move")}
    if player is None:
        games = Game.objects.filter(visibility=Visibility.PUBLIC)
    elif your_turn:
        games = Game.objects.filter(**awaited)
    else:
        games = Game.objects.filter(seats__user=player)
        if your_turn is not None:
            games = games.exclude(pk__in=Game.objects.filter(**awaited))
    if status:
        games = games.filter(status=status)
    with snapshot():
        page = paginate(games, "deadline" if your_turn else "-created_at", cursor, limit)
        return Page(load_states(page.items), page.cursor)


def open_lobbies(
    *,
    viewer: User | None,
    seats: int | None,
    rated: bool | None,
    preset: str | None,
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
    # Postgres takes a range within JSON to leave next to nothing, and would then sort every lobby for one page.
    if (min_turn_seconds, max_turn_seconds) != (0, MAX_TURN_SECONDS):
        games = games.filter(
            clock_options__turn_seconds__gte=min_turn_seconds, clock_options__turn_seconds__lte=max_turn_seconds
        )
    wanted = {"seat_count": seats, "rated": rated, "rule_options": preset and asdict(PRESETS[preset])}
    games = games.filter(**{column: value for column, value in wanted.items() if value is not None})
    if viewer:
        games = games.exclude(Exists(taken.filter(user__in=estranged(viewer)))).exclude(
            turned_away__contains=[viewer.pk]
        )
        games = games.filter(min_reliability__lte=standing_of(viewer).reliability or 0)
    with snapshot():
        page = paginate(games, "-created_at", cursor, limit)
        return Page(load_states(page.items), page.cursor)


def progress_of(user: User, *, finished_since: datetime, also: Iterable[UUID]) -> list[Progress]:
    """Of the games in which `user` sits: those that are open, have finished lately, or are among `also`."""
    return [Progress(*row) for row in run(_PROGRESS, str(user.pk), array(OPEN), finished_since, array(also))]


def versions(game_ids: list[str]) -> dict[str, int]:
    """What an open stream watches, in case a signal was lost."""
    return dict(run(_VERSIONS, array(game_ids)))
