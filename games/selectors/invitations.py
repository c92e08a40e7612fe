"""Invitations: a game's `join_code`, which is for anyone, and those that hold a seat for one person."""

from django.db.models import Q, QuerySet

from accounts.models import User
from accounts.selectors import user_view
from games.models import Game, Invitation
from games.models.game import Status
from games.selectors.state import GameState, load_states
from games.selectors.views import Json, settings_view
from perudo_api.common.database.reading import run
from perudo_api.common.paging import Page, paginate
from perudo_api.common.problems import Problem, not_found
from perudo_api.common.snapshot import snapshot
from perudo_api.common.text import CODE_ALPHABET
from perudo_api.common.times import stamp

CODE_LENGTH = 16
_AS_TYPED = str.maketrans("oil", "011", "- ")


def no_such_invitation() -> Problem:
    return not_found("There is no such invitation, or it was withdrawn or used. Check the code, or ask for it again.")


def find_invitation(*, code: str) -> tuple[GameState, Invitation | None]:
    code = code.strip().casefold().translate(_AS_TYPED)
    if set(code) <= set(CODE_ALPHABET):
        with snapshot():
            personal = Invitation.objects.filter(code=code).exclude(state=Invitation.State.WITHDRAWN).first()
            if game := personal.game if personal else Game.objects.filter(join_code=code).first():
                return load_states([game])[0], personal
    raise no_such_invitation()


def held_for(user: User) -> QuerySet[Invitation]:
    theirs = Q(user=user) | Q(address_key=user.email_key) if user.email_verified else Q(user=user)
    pending = Invitation.objects.filter(theirs, state=Invitation.State.PENDING, game__status=Status.WAITING)
    return pending.exclude(inviter__in=user.blocks.values("blocked"))


def may_be_invited(user: User) -> bool:
    """A cheap question, which spares most streams the dearer `held_for`."""
    pending = "SELECT 1 FROM games_invitation WHERE state = 'pending' AND (user_id = %s OR address_key = %s) LIMIT 1"
    return bool(run(pending, str(user.pk), user.email_key if user.email_verified else None))


def list_received(*, user: User, cursor: str | None, limit: int) -> Page[Json]:
    with snapshot():
        page = paginate(held_for(user).select_related("game", "inviter"), "-created_at", cursor, limit)
        states = {state.game.pk: state for state in load_states([invitation.game for invitation in page.items])}
    return Page([invitation_view(states[row.game_id], row) for row in page.items], page.cursor)


def list_sent(*, game: Game, viewer: User, cursor: str | None, limit: int) -> Page[Json]:
    page = paginate(game.invitations.select_related("user"), "created_at", cursor, limit)
    return Page([sent_view(invitation, viewer) for invitation in page.items], page.cursor)


def invitation_view(state: GameState, personal: Invitation | None) -> Json:
    game = state.game
    host = None if game.host is None else state.seats[game.host].user
    held_for_them = personal is not None and personal.state == Invitation.State.PENDING
    free = game.seat_count - len(state.seats) - game.held_seats + held_for_them
    return settings_view(game) | {
        "code": personal.code if personal else game.join_code,
        "invited_by": user_view(personal.inviter if personal else host),
        "free_seats": free if game.status == Status.WAITING else 0,
        "commitment": game.commitment,
    }


def sent_view(invitation: Invitation, viewer: User) -> Json:
    return {
        "id": str(invitation.pk),
        "user": None if invitation.address else user_view(invitation.user),
        "email": invitation.address if invitation.address and invitation.inviter_id == viewer.pk else None,
        "status": invitation.state,
        "created_at": stamp(invitation.created_at),
    }
