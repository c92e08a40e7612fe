"""The parts that emails and pushes about a club or a tournament share."""

from typing import Any

from django.conf import settings
from django.utils.translation import gettext

from accounts.models import User
from games.lobby.group_invitations import Group
from games.lobby.invitation_links import mailed_code
from games.mail import groups
from games.mail.compose.base import api_url
from games.mail.compose.group_news import name_of, path_of
from games.mail.compose.position import reply_buttons
from games.models import Club, GroupInvitation, Tournament
from games.models.club import MEMBER_ROLES, role_in
from games.tournaments.entries import has_joined
from perudo_api.outbox.messages import Alert, Buttons, Part, block, subject_line


def subject(group: Group) -> str:
    return subject_line(name_of(group))


def alert(group: Group, user: User | None, text: str, path: str | None, **data: Any) -> Alert:
    """An invitee can see a private group. For a player who no longer can, `url` leads to their inbox."""
    url = api_url(path_of(group) if user and groups.can_see(user, group) else "/me/inbox")
    links = {"url": url, "page": settings.SITE_URL + (path or "/")}
    return Alert(subject(group), text, {**groups.context_for(group), **links, **data})


def page_button(group: Group) -> Buttons:
    if isinstance(group, Club):
        label = gettext("Open the club in your browser")
    else:
        label = gettext("Open the tournament in your browser")
    return Buttons([(label, settings.SITE_URL + path_of(group))], quiet=True)


def commands(about: groups.About, user: User) -> list[str]:
    """Return a sentence for each command that this player can use here."""
    tournament, club, lines = about.tournament, about.club, []
    if tournament and groups.can_see(user, tournament):
        lines.append(gettext("To see the tournament's standings, reply “standings”."))
        if tournament.open and has_joined(tournament, user):
            lines.append(gettext("To leave the whole tournament, reply “withdraw”."))
    if club and role_in(club.pk, user) in MEMBER_ROLES:
        if tournament:
            lines.append(gettext("To see the club's standings, reply “club standings”."))
        else:
            lines.append(gettext("To see the club's standings, reply “standings”."))
        if club.owner_id != user.pk or club.closed_at:
            lines.append(gettext("To leave the club, reply “leave club”."))
    return lines


def commands_note(about: groups.About, user: User) -> list[Part]:
    """A tournament's emails leave its club's commands to `help`."""
    own = groups.About(None if about.tournament else about.club, about.tournament, None, offers_entry=False)
    return [block("note", " ".join(lines))] if (lines := commands(own, user)) else []


def commands_help(about: groups.About, user: User) -> list[Part]:
    label = gettext("In this tournament") if about.tournament else gettext("In this club")
    return [block("label", label), block("text", *lines)] if (lines := commands(about, user)) else []


def how_to_accept(invitation: GroupInvitation, reply_to: str) -> list[Part]:
    group = invitation.group
    by_mail = isinstance(group, Club) or group.pace.by_mail
    accept, decline = (gettext("Accept the invitation"), "accept"), (gettext("No, thanks"), "decline")
    link = (gettext("Join in your browser"), f"{settings.SITE_URL}/join/{mailed_code(invitation)}")
    if not by_mail:
        how = gettext("Its games are too quick to be played by mail, so join in your browser.")
        return [block("text", how), Buttons([link]), reply_buttons(reply_to, subject(group), [decline])]
    how = gettext("You can take part by mail, with no app and no password. To join, reply with the word “accept”.")
    return [block("text", how), reply_buttons(reply_to, subject(group), [accept, decline]), Buttons([link], quiet=True)]


def how_to_enter(tournament: Tournament, reply_to: str, mail_subject: str) -> list[Part]:
    how = gettext("To play in it, reply with the word “join”.")
    quick = "" if tournament.pace.by_mail else gettext("Its games are too quick for mail, so you will need a browser.")
    return [
        block("text", how, quick),
        reply_buttons(reply_to, mail_subject, [(gettext("Join the tournament"), "join")]),
    ]


def can_enter(tournament: Tournament, user: User) -> bool:
    waiting = tournament.status == Tournament.Status.WAITING and not tournament.hidden
    return waiting and groups.can_see(user, tournament) and not has_joined(tournament, user)
