"""Estimating a game's length from this site's pace, which is kept up to date from each finished game."""

from games.engine.estimate import Estimate, estimate
from games.engine.pace import Pace
from games.engine.rules import Rules
from games.models import SitePace
from games.models.move import Source
from games.play.state import GameState
from perudo_api.common.database.reading import run
from perudo_api.common.database.writing import store

MIN_TURNS = 200  # Fewer say too little about the site.
MAX_TURNS = 5000  # Beyond this, older turns count for less and less.

_TIME_TAKEN = """
    SELECT count(*), sum(greatest(extract(epoch FROM received_at - (clock->>'began')::timestamptz), 0))::float8
    FROM games_storedmove WHERE game_id = %s AND status = 'applied' AND clock_seat IS NOT NULL AND source <> %s"""


def estimate_game(*, seats: int, rules: Rules, pace: Pace, bots: int = 0) -> Estimate:
    """It reads one row."""
    return estimate(seats, rules, pace, usual_turn_seconds(pace), bots)


def usual_turn_seconds(pace: Pace) -> float | None:
    """Return how long a turn really takes here under a similar clock, with nights and vacations, if that is known."""
    row = SitePace.objects.filter(band=_band(pace), turns__gte=MIN_TURNS).first()
    return row.part_used * pace.turn_seconds if row else None


def count_game(state: GameState) -> None:
    """`games.play.results` calls this once for each finished game."""
    game = state.game
    if any(seat.bot for seat in state.seats):  # People play bots at one sitting, whatever the clock.
        return
    [(turns, seconds)] = run(_TIME_TAKEN, game.pk, Source.PLAY_OUT)
    if not turns:
        return
    row, _ = SitePace.objects.select_for_update().get_or_create(band=_band(game.pace))
    earlier = min(row.turns, MAX_TURNS)
    row.turns = earlier + turns
    row.part_used = (row.part_used * earlier + seconds / game.pace.turn_seconds) / row.turns
    store(changed=[(row, ("turns", "part_used"))])


def _band(pace: Pace) -> int:
    """Turn lengths are similar if they lie between the same two powers of two."""
    return pace.turn_seconds.bit_length()
