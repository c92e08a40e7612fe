"""What the answer to a reply says of the club or the tournament that the reply was about."""

from typing import Any, cast

from django.utils.translation import gettext

from accounts.models import User
from games.mail import groups
from games.mail.compose import group_parts, standings, tournaments
from games.mail.compose.group_news import name_of
from games.mail.compose.help import game_help
from games.mail.parse import commands
from games.mail.parse.commands import Command
from games.mail.reply_addresses import GroupContext
from games.models import Club, Game, Tournament
from games.models.club import MEMBER_ROLES, role_in
from perudo_api.outbox.messages import Part, block

# After these, an "ok" in reply to the answer must not join the player again.
_OFFER_ENDED = ("withdrawn", "left_club", "group_declined", "not_confirmed")


class GroupAnswer:
    """`context` is for the answer's own reply address. It keeps an invitation or an offer only while that is open."""

    def __init__(self, data: dict[str, Any], game: Game | None, user: User | None) -> None:
        self._data, self._user, self._outcome = data, user, data["outcome"]
        stored = cast(GroupContext, data.get("group") or (not game and data.get("standings")) or {})
        self.about = about = groups.load(stored, game.pk if game else None)
        self.invitation = about.invitation if about.invitation and groups.is_open(about.invitation) else None
        self.context: GroupContext = groups.context_for(about.group, self.invitation) if about.group else {}
        if game and self._outcome not in ("question", "withdrawn"):
            self.context = {}  # The game names both its club and its tournament.
        self.visible = bool(about.group and (self.invitation or (user and groups.can_see(user, about.group))))
        offer = about.offers_entry and self._outcome not in _OFFER_ENDED
        if offer and user and about.tournament and group_parts.can_enter(about.tournament, user):
            self.context["offers_entry"] = True

    @property
    def subject(self) -> str:
        return group_parts.subject(self.about.group) if self.about.group and self.visible else ""

    def question(self, command: Command) -> list[Part]:
        """Return nothing if the command is not one that leaves a group."""
        if not (self.about.group and isinstance(command, commands.Withdraw | commands.LeaveClub)):
            return []
        if isinstance(command, commands.Withdraw):
            heading = gettext("Withdraw from the whole tournament?")
            effect = gettext(
                "You would leave the tournament “{name}”. Once it has started, that is final: you resign all your "
                "games in it, and cannot come back. To give up only one game, reply “resign” to a mail of that game."
            )
        else:
            heading = gettext("Leave the club?")
            effect = gettext(
                "You would leave the club “{name}”, and may need an invitation to come back. "
                "Your games and tournaments would go on."
            )
        how = gettext("Nothing is done yet. Reply “yes” to confirm.")
        return [block("heading", heading), block("text", effect.format(name=name_of(self.about.group)), how)]

    def standings(self) -> list[Part]:
        """Return nothing unless they were asked for, and the player can still see them."""
        user, group = self._user, groups.load(self._data.get("standings", {})).group
        if user and isinstance(group, Club) and role_in(group.pk, user) in MEMBER_ROLES:
            return standings.of_club(group, user)
        if user and isinstance(group, Tournament) and groups.can_see(user, group):
            description = tournaments.TournamentDescription(tournaments.current_results(group.pk), user)
            return [block("text", description.state()), *description.standings()]
        return []

    def next_steps(self, reply_to: str) -> list[Part]:
        """For an answer that shows no game."""
        about, user = self.about, self._user
        if self._outcome == "question" or not (about.group and self.visible):
            return []
        if self.invitation:
            return group_parts.how_to_accept(self.invitation, reply_to)
        parts: list[Part] = []
        if about.tournament and "offers_entry" in self.context:
            parts += group_parts.how_to_enter(about.tournament, reply_to, self.subject)
        if user and about.tournament and self._outcome == "joined_tournament" and not about.tournament.started_at:
            start = tournaments.when_it_starts(about.tournament, user.timezone)
            parts.append(block("text", start + " " + gettext("We will then write with your games.")))
        first_game = user and self._outcome == "joined_tournament" and not user.seats.exists()
        if about.tournament and about.tournament.pace.by_mail and (first_game or self._outcome == "help"):
            parts += game_help(tournaments.sample_game(about.tournament))
        return [*parts, group_parts.page_button(about.group), *self.commands()]

    def commands(self) -> list[Part]:
        if self._user is None or self._outcome == "question":
            return []
        full = self._outcome in ("help", "no_group_command")
        return (group_parts.commands_help if full else group_parts.commands_note)(self.about, self._user)
