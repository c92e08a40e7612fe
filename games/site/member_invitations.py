"""Which of the members' invitations admit a stranger: those to a game, a club or a tournament that can be joined now.

The account is made in the transaction that takes the place, so a link admits no more people than there are places.
On a site that is by invitation, the member whose invitation it is must also be able to play.
"""

from contextlib import suppress

from accounts.models import User
from accounts.registration import Accept, may_invite
from games.clubs import group_codes
from games.engine.dice import read_entropy
from games.engine.errors import Malformed
from games.lobby import group_invitations, invitations, seats
from games.models import Club, Tournament
from games.models.game import Status
from games.models.seat import BaseInvitation
from games.play.state import GameState
from perudo_api.common.problems import Problem, invalid_field


def find(code: str) -> Accept | None:
    """Return what accepts the invitation for a new account. One by name is for an account that exists."""
    found = _open_invitation(code)
    return found[1] if found and (found[0] is None or found[0].address) else None


def is_open(code: str) -> bool:
    return _open_invitation(code) is not None


def _open_invitation(code: str) -> tuple[BaseInvitation | None, Accept] | None:
    if found := group_invitations.find(code):
        group, to_group = found
        can_join = not group.closed_at if isinstance(group, Club) else group.status == Tournament.Status.WAITING
        if can_join and _is_unused(to_group) and may_invite(to_group.inviter if to_group else _leader(group)):
            return to_group, lambda player, _entropy: group_codes.accept(group, to_group, player=player)
        return None
    with suppress(Problem):
        state, to_game = invitations.find_invitation(code=code)
        can_join = state.game.status == Status.WAITING
        if can_join and _is_unused(to_game) and may_invite(to_game.inviter if to_game else _host(state)):
            key = to_game.pk if to_game else None
            return to_game, lambda player, entropy: seats.join(
                game_id=state.game.pk, player=player, entropy=_checked(entropy), invited=True, invitation_id=key
            )
    return None


def _checked(entropy: str | None) -> str:
    try:
        return read_entropy(entropy or "")
    except Malformed as fault:
        raise invalid_field(fault.field, fault.message) from None


def _leader(group: group_invitations.Group) -> User | None:
    if isinstance(group, Club):
        return group.owner
    return group.club.owner if group.club else group.organiser


def _host(state: GameState) -> User | None:
    """A game that a club has set up has no host."""
    game = state.game
    if game.host is not None:
        return state.seats[game.host].user
    return game.club.owner if game.club else None


def _is_unused(personal: BaseInvitation | None) -> bool:
    return personal is None or personal.state != BaseInvitation.State.ACCEPTED
