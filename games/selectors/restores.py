"""A resignation names no turn, so these tell whether one may date from before a restore."""

from datetime import datetime
from uuid import UUID

from accounts.models import User
from games.models import Event, Seat
from games.models.game import RUNNING
from games.models.move import MoveStatus, Source
from perudo_api.common.problems import conflict


def restored_since(game_id: UUID, moment: datetime) -> bool:
    return Event.objects.filter(game=game_id, type="game_restored", at__gt=moment).exists()


def require_restore_seen(*, game_id: UUID, player: User) -> None:
    """A move of their own since the restore shows that a player knows of it."""
    playing = Seat.objects.filter(game=game_id, user=player, out="", game__status__in=RUNNING)
    if not (seat := playing.exclude(game__redeals=[]).select_related("game").first()):
        return
    game = seat.game
    own = game.moves.filter(status=MoveStatus.APPLIED, source=Source.PLAYER, seat=seat.number)
    if not own.filter(turn__gte=game.redeals[-1]["turn"]).exists():
        detail = "This game was restored from a backup. Look at it again. To resign even so, send its `turn` too."
        raise conflict("stale_turn", detail, turn=game.turn)
