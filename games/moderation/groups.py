"""What staff can do to a group, which is a club or a tournament. Each action checks the group again under its lock."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.db.models import CharField, F, OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import Cast, Concat

from accounts.models import User
from accounts.notifications import notifications_for
from games.clubs import lifecycle, members
from games.clubs.access import locked_club
from games.lobby.group_invitations import Group
from games.models import Club, Game, Membership, Tournament
from games.models.game import Visibility
from games.moderation import permissions
from games.tournaments import rounds
from games.tournaments.locking import locked_tournament
from perudo_api.common.error_texts import untranslated
from perudo_api.common.problems import conflict, forbidden, invalid_field
from perudo_api.outbox.enqueue import enqueue

LOCK_ATTEMPTS, LOCK_RETRY_SECONDS = 20, 0.025


def kind_of(group: Group) -> str:
    return "club" if isinstance(group, Club) else "tournament"


def leader_of(group: Group) -> User | None:
    return group.owner if isinstance(group, Club) else group.organiser


def is_open(group: Group) -> bool:
    return not group.closed_at if isinstance(group, Club) else group.open


def may_act_on(staff: User, group: Group) -> bool:
    own = permissions.own_clubs(staff) if isinstance(group, Club) else permissions.own_tournaments(staff)
    leader = leader_of(group)
    outranks = permissions.has_power_over(staff, leader) if leader else staff.is_staff
    return outranks and not own.filter(pk=group.pk).exists()


def participants(group: Group) -> QuerySet[User]:
    if isinstance(group, Club):
        return group.members()
    return User.objects.filter(pk__in=group.entries.filter(rounds.STAYING).values("user"))


def successors(group: Group) -> QuerySet[User]:
    """Return those to whom it can be handed over. A club's tournament is run by the club's organisers."""
    if not is_open(group) or (isinstance(group, Tournament) and group.club_id):
        return User.objects.none()
    leader = leader_of(group)
    return (
        participants(group).filter(banned=False).exclude(pk__in=[leader.pk] if leader else []).order_by("username_key")
    )


def set_hidden(*, staff: User, group: Group, hidden: bool, reason: str) -> None:
    action = f"{'hide' if hidden else 'unhide'}_{kind_of(group)}"
    with _audited_change(staff, group, action, reason) as group:
        if group.hidden == hidden:
            detail = untranslated(f"This {kind_of(group)} is {'hidden already' if hidden else 'not hidden'}.")
            raise conflict("not_offered", detail)
        group.hidden = hidden
        _notify(group, [*participants(group), *_organisers(group)], action, reason)
        if isinstance(group, Tournament):
            _update_games(group)


def cancel_tournament(*, staff: User, group: Group, reason: str) -> None:
    with _audited_change(staff, group, "cancel_tournament", reason) as tournament:
        assert isinstance(tournament, Tournament)
        if not tournament.open:
            raise conflict("not_offered", untranslated("This tournament is over already."))
        # As the `actor`, the organiser is left out of the players' news, and gets only the notice.
        rounds.cancel(tournament, Tournament.CancelReason.BY_MODERATOR, actor=tournament.organiser)
        _notify(tournament, _organisers(tournament), "cancel_tournament", reason)


def close_club(*, staff: User, group: Group, reason: str) -> None:
    with _audited_change(staff, group, "close_club", reason) as club:
        assert isinstance(club, Club)
        if club.closed_at:
            raise conflict("not_offered", untranslated("This club is closed already."))
        lifecycle.close(club, Tournament.CancelReason.BY_MODERATOR, actor=club.owner)
        _notify(club, [club.owner], "close_club", reason)


def hand_over(*, staff: User, group: Group, player_id: UUID | None, reason: str) -> None:
    action = f"hand_over_{kind_of(group)}"
    with _audited_change(staff, group, action, reason) as group:
        if not (player_id and (player := successors(group).filter(pk=player_id).first())):
            detail = untranslated(f"Choose a player who is in this {kind_of(group)} and does not run it.")
            raise invalid_field("player_id", detail)
        if not User.objects.lock_if_active(player):
            raise invalid_field("player_id", untranslated("This account cannot play now, so choose another."))
        _notify(group, [leader_of(group)], action, reason)
        if isinstance(group, Club):
            members.hand_over(group, player)
        else:
            group.organiser = player
            _notify(group, [player], "made_organiser", reason)


def remove_announcement(*, staff: User, group: Group, announcement_id: UUID, reason: str) -> None:
    with _audited_change(staff, group, "remove_announcement", reason, announcement=str(announcement_id)) as club:
        assert isinstance(club, Club)
        found = club.announcements.filter(pk=announcement_id).exclude(text="")
        if not (announcement := found.first()):
            raise conflict("not_offered", untranslated("That announcement has been removed already."))
        permissions.require_over_player(staff, announcement.author)
        found.update(text="")
        _notify(club, [announcement.author], "remove_announcement", reason)


def _update_games(tournament: Tournament) -> None:
    """Give all its games the name and visibility that a new one would get, or else change nothing.

    The holder of a tournament's lock must not wait for a game's, so a locked game is skipped and tried again. No event
    is needed, since a game's ETag covers both fields.
    """
    name: Any = ""
    if not tournament.hidden:
        number = Cast("number", CharField())
        league = tournament.format == Tournament.Format.LEAGUE
        label = number if league else Concat(Cast("round", CharField()), Value("."), number)
        table = tournament.tables.filter(game=OuterRef("pk"))
        name = Subquery(table.values(name=Concat(Value(f"{tournament.name} #"), label)))
    visibility = Visibility.PRIVATE if tournament.hidden else tournament.visibility
    left = set(tournament.games.values_list("pk", flat=True))
    for _ in range(LOCK_ATTEMPTS):
        unlocked = Game.objects.filter(pk__in=left).select_for_update(no_key=True, skip_locked=True)
        taken = set(unlocked.values_list("pk", flat=True))
        Game.objects.filter(pk__in=taken).update(name=name, visibility=visibility, revision=F("revision") + 1)
        if not (left := left - taken):
            return
        time.sleep(LOCK_RETRY_SECONDS)
    raise conflict("not_offered", untranslated("One of its games is busy, so nothing was changed. Try again."))


def _organisers(group: Group) -> list[User | None]:
    club = group if isinstance(group, Club) else group.club
    return [leader_of(group), *(club.members(Membership.Role.ORGANISER) if club else ())]


def _notify(group: Group, users: Iterable[User | None], what: str, reason: str) -> None:
    data: dict[str, Any] = {"what": what, "reason": reason, kind_of(group): str(group.pk)}
    told = dict.fromkeys(filter(None, users))
    enqueue([row for user in told for row in notifications_for(user, "notice", "", **data)])


@contextmanager
def _audited_change(staff: User, group: Group, action: str, reason: str, **details: str) -> Iterator[Group]:
    with locked_club(group.pk) if isinstance(group, Club) else locked_tournament(group.pk) as locked:
        if not may_act_on(staff, locked):
            detail = untranslated(f"You are in this {kind_of(group)}, or staff run it, so someone else must act on it.")
            raise forbidden(detail)
        before = _summary(locked)
        yield locked
        permissions.audit(staff, action, locked, reason, before, _summary(locked) | details)


def _summary(group: Group) -> dict[str, Any]:
    if isinstance(group, Club):
        return {"hidden": group.hidden, "closed": bool(group.closed_at), "owner": _text(group.owner_id)}
    return {"hidden": group.hidden, "status": group.status, "organiser": _text(group.organiser_id)}


def _text(key: UUID | None) -> str | None:
    return str(key) if key else None
