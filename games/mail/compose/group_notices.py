"""Notices of what a moderator has done to a club or a tournament. A player cannot turn these off."""

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.mail.compose import base
from games.mail.compose.group_news import Data, GroupNews
from games.mail.reply_addresses import new_reply_address
from perudo_api.outbox.messages import Alert, Buttons, Message, Part, block, subject_line
from perudo_api.outbox.models import Channel, Notification

_NOTICES = {  # The headline and the effect.
    "hide_club": (
        _("A moderator has hidden your club"),
        _(
            "It is not listed, its name and announcements are not shown, and nothing new can be started in it. "
            "Its games and tournaments go on."
        ),
    ),
    "unhide_club": (_("Your club is no longer hidden"), ""),
    "hide_tournament": (
        _("A moderator has hidden your tournament"),
        _("It is not listed, its name is not shown, and its games are private. Play is not affected."),
    ),
    "unhide_tournament": (_("Your tournament is no longer hidden"), ""),
    "cancel_tournament": (
        _("A moderator has cancelled your tournament"),
        _("Any games in play are cancelled. Finished games keep their results."),
    ),
    "close_club": (
        _("A moderator has closed your club"),
        _("Any games and tournaments that had not started are cancelled. Those in play go on to their end."),
    ),
    "hand_over_club": (_("A moderator has given your club to another member"), _("You are no longer its owner.")),
    "hand_over_tournament": (
        _("A moderator has given your tournament to another organiser"),
        _("You no longer run it."),
    ),
    "made_organiser": (_("A moderator has made you the organiser of a tournament"), ""),
    "remove_announcement": (_("A moderator has removed an announcement of yours"), ""),
}


def covers(data: Data) -> bool:
    return data.get("what") in _NOTICES


def describe(data: Data, news: GroupNews) -> list[str]:
    """Return the headline, the group, the effect and the reason. The effect may be empty."""
    headline, effect = _NOTICES[data["what"]]
    which = gettext("The club: {name}") if "club" in data else gettext("The tournament: {name}")
    group = news.groups.get(data.get("club") or data["tournament"])
    reason = gettext("The reason given: {reason}").format(reason=data["reason"])
    return [
        str(headline),
        which.format(name=group.shown_name or group.pk.hex[:6]) if group else "",
        str(effect),
        reason,
    ]


def compose(notification: Notification, user: User) -> Message:
    data = notification.data
    news = GroupNews(user, [data])
    path = news.path(data)
    with translation.override(user.language):
        headline, *lines = describe(data, news)
        if notification.channel != Channel.MAIL:
            about = {name: data[name] for name in ("club", "tournament") if name in data}
            return Alert(settings.SITE_NAME, headline, {"page": settings.SITE_URL + (path or "/"), **about})
        parts: list[Part] = [block("heading", headline), block("text", *lines)]
        if path:
            label = gettext("Open the club") if "club" in data else gettext("Open the tournament")
            parts.append(Buttons([(label, settings.SITE_URL + path)], quiet=True))
        return base.email(subject_line(headline), parts, reply_to=new_reply_address(None, user, shows_position=False))
