"""Playing again: the first to ask opens one lobby, with a seat held for each of the others."""

from uuid import UUID

from accounts.blocks import blocked_either_way
from accounts.models import User
from games.lobby import invitations, seats
from games.models import Game
from games.models.game import Status
from games.play.locking import locked_game
from games.play.state import GameState
from games.play.store import LockedGame
from perudo_api.common.problems import conflict


def rematch(*, game_id: UUID, player: User, entropy: str | None) -> GameState:
    with locked_game(game_id) as table:
        game = table.game
        table.require_seat(player)
        if game.status != Status.FINISHED:
            raise conflict("game_not_finished", "A rematch comes after the end of a game.")
        offered = (
            Game.objects.filter(pk=game.rematch).exclude(status=Status.CANCELLED).first() if game.rematch else None
        )
        if offered is None:
            return _offer(table, player)
    return seats.join(game_id=offered.pk, player=player, entropy=entropy, invited=True)


def _offer(table: LockedGame, player: User) -> GameState:
    """Nobody else can see the new game until this commits, so there is no wait for its lock."""
    old = table.game
    state = seats.create_game(
        host=player,
        # A name is its author's to answer for, so only they carry it over.
        name=old.name if old.events.get(seq=1).user == player and not player.is_muted(table.now) else "",
        seats=len(table.seats),
        visibility=old.visibility,
        bots=[seat.bot for seat in table.seats if seat.bot],
        rated=old.rated,
        rules=old.rules,
        pace=old.pace,
    )
    avoided = blocked_either_way(player) | {player.pk}
    with locked_game(state.game.pk) as new:
        for seat in table.seats:
            if seat.user and seat.user.pk not in avoided and not seat.user.leaving:
                invitations.hold_seat(new, host=player, guest=seat.user, rationed=False)
    old.rematch = new.game.pk
    table.emit("rematch_offered", rematch=str(old.rematch))
    return new
