"""Which of the members' invitations admit a stranger: those to a game, a club or a tournament that can be joined now.

The account is made in the transaction that takes the place, so a link admits no more people than there are places.
"""

from collections.abc import Callable
from contextlib import suppress

from accounts.models import User
from games.clubs import group_codes
from games.lobby import group_invitations, invitations, seats
from games.models import Club, Tournament
from games.models.game import Status
from games.models.seat import BaseInvitation
from perudo_api.common.problems import Problem


def find(code: str) -> Callable[[User], object] | None:
    """Return what accepts the invitation for a new account. One by name is for an account that exists."""
    found = _open_invitation(code)
    return found[1] if found and (found[0] is None or found[0].address) else None


def is_open(code: str) -> bool:
    return _open_invitation(code) is not None


def _open_invitation(code: str) -> tuple[BaseInvitation | None, Callable[[User], object]] | None:
    if found := group_invitations.find(code):
        group, to_group = found
        can_join = not group.closed_at if isinstance(group, Club) else group.status == Tournament.Status.WAITING
        if can_join and _is_unused(to_group):
            return to_group, lambda player: group_codes.accept(group, to_group, player=player)
        return None
    with suppress(Problem):
        state, to_game = invitations.find_invitation(code=code)
        if state.game.status == Status.WAITING and _is_unused(to_game):
            key = to_game.pk if to_game else None
            return to_game, lambda player: seats.join(
                game_id=state.game.pk, player=player, entropy=None, invited=True, invitation_id=key
            )
    return None


def _is_unused(personal: BaseInvitation | None) -> bool:
    return personal is None or personal.state != BaseInvitation.State.ACCEPTED
