"""The commands that concern a club or a tournament: joining, standings and leaving."""

from uuid import UUID

from django.db import transaction

from accounts.models import User
from games.clubs import group_codes, members
from games.lobby import group_invitations
from games.lobby.invitation_links import account_for_invitee, admits_invitee
from games.mail.actions.outcome import Outcome, question
from games.mail.groups import About, can_see, context_for, load
from games.mail.parse import commands
from games.mail.reply_addresses import GroupContext
from games.models import Club, Membership, Tournament
from games.models.club import MEMBER_ROLES, role_in
from games.tournaments import entries, reading
from perudo_api.common.problems import Problem

LEAVING = (commands.Withdraw, commands.LeaveClub)
GROUP_COMMANDS = (commands.Standings, *LEAVING)

_NOT_JOINED = {  # By the API's error code.
    "already_started": "tournament_started",
    "forbidden": "turned_away",
    "rate_limited": "in_too_many",
}


def execute(
    context: GroupContext, game_id: UUID | None, user: User | None, command: commands.Command
) -> Outcome | None:
    """Return None if it is not one of these commands. A `Withdraw` or a `LeaveClub` has been confirmed."""
    asked = command.command if isinstance(command, commands.Ask) else command
    if isinstance(asked, commands.Accept | commands.Decline) and asked is command:
        return _answer(load(context), user, yes=isinstance(command, commands.Accept))
    if not isinstance(asked, GROUP_COMMANDS):
        return None
    about = load(context, game_id)
    if user is None:
        return Outcome("not_joined" if about.invitation else "no_account")
    if not (about.group or game_id):
        about = _only_groups_of(user)
    if isinstance(asked, commands.Standings):
        return _standings(about, user, of_club=asked.of_club or not about.tournament)
    if isinstance(asked, commands.Withdraw):
        return _withdraw(about.tournament, user, confirmed=asked is command)
    return _leave(about.club, user, confirmed=asked is command)


def _only_groups_of(user: User) -> About:
    """An email such as the digest is about no group, so a player's only tournament and only club are meant."""
    running = (Tournament.Status.WAITING, Tournament.Status.ACTIVE)
    tournaments = Tournament.objects.filter(entries__user=user, entries__left="", status__in=running)[:2]
    clubs = Club.objects.filter(memberships__user=user, memberships__role__in=MEMBER_ROLES, closed_at=None)[:2]
    return About(clubs[0] if len(clubs) == 1 else None, tournaments[0] if len(tournaments) == 1 else None, None, False)


def _answer(about: About, user: User | None, *, yes: bool) -> Outcome | None:
    invitation = about.invitation
    if not (invitation or (about.offers_entry and about.tournament and user)):
        return _offer_entry(about.club, user) if yes and user and about.club and not about.tournament else None
    if yes:
        return _join(about, user)
    if user and about.tournament and entries.has_joined(about.tournament, user):
        return _withdraw(about.tournament, user, confirmed=False)
    if user and about.club and not about.tournament and role_in(about.club.pk, user) in MEMBER_ROLES:
        return _leave(about.club, user, confirmed=False)
    if invitation is None:
        return Outcome("not_confirmed")
    group_invitations.decline(invitation=invitation)
    return Outcome("group_declined")


def _offer_entry(club: Club, user: User) -> Outcome | None:
    """A `join` in reply to a club's other news may be meant for its tournament, but may be only an "ok"."""
    if role_in(club.pk, user) not in MEMBER_ROLES or not (tournament := reading.not_entered(club, user).first()):
        return None
    return Outcome("not_entered", {"group": {**context_for(tournament), "offers_entry": True}, "text": tournament.name})


def _join(about: About, user: User | None) -> Outcome:
    invitation, group = about.invitation, about.group
    assert group
    if group.hidden:
        return Outcome("not_found")
    if invitation and not (user or admits_invitee(invitation)):
        return Outcome("invitation_needed")
    try:
        with transaction.atomic():  # If joining fails, the new account is rolled back.
            player = user or (invitation and account_for_invitee(invitation))
            assert player
            if invitation:
                group_codes.accept(group, invitation, player=player)
            else:
                entries.join(tournament_id=group.pk, player=player)
    except Problem as problem:
        return Outcome(_NOT_JOINED.get(problem.code, problem.code))
    code = "joined_tournament" if about.tournament else "joined_club"
    return Outcome(code) if user else Outcome(code, notes=("new_account",), new_user=player)


def _standings(about: About, user: User, *, of_club: bool) -> Outcome:
    group = about.club if of_club else about.tournament
    if group is None:
        return Outcome("which_standings")
    if isinstance(group, Club) and role_in(group.pk, user) not in MEMBER_ROLES:
        return Outcome("not_a_member")
    if isinstance(group, Tournament) and not can_see(user, group):
        return Outcome("not_in_tournament")
    return Outcome("standings", {"standings": context_for(group)})


def _withdraw(tournament: Tournament | None, user: User, *, confirmed: bool) -> Outcome:
    if tournament is None:
        return Outcome("which_tournament")
    if not entries.has_joined(tournament, user):
        return Outcome("not_in_tournament")
    if not tournament.open:
        return Outcome("tournament_over")
    if not confirmed:
        return _question(commands.Withdraw(), tournament)
    entries.withdraw(tournament_id=tournament.pk, player=user)
    tournament.refresh_from_db()
    return Outcome("withdrawn", notes=("games_resigned",) if tournament.started_at else ())


def _leave(club: Club | None, user: User, *, confirmed: bool) -> Outcome:
    if club is None:
        return Outcome("which_club")
    if role_in(club.pk, user) in (None, Membership.Role.REMOVED):
        return Outcome("not_a_member")
    if club.owner_id == user.pk and not club.closed_at:
        return Outcome("owner_cannot_leave")
    if not confirmed:
        return _question(commands.LeaveClub(), club)
    members.leave(club_id=club.pk, player=user)
    return Outcome("left_club")


def _question(command: commands.Command, group: Club | Tournament) -> Outcome:
    """The question holds its group, so that a yes cannot apply to another."""
    return Outcome("question", question(command).details | {"group": context_for(group)})
