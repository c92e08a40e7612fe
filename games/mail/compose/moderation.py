"""Notices of what a moderator has done. A player cannot turn these off."""

from datetime import datetime
from typing import Any

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.notifications import check_recipient
from games.mail.compose import base, group_notices
from games.mail.reply_addresses import ReplyContext, new_reply_address
from games.models import Game, Sanction
from games.play.turns import quiet_hours
from perudo_api.common.languages import format_local_time
from perudo_api.outbox.messages import Alert, Buttons, Drop, Message, Part, block, subject_line
from perudo_api.outbox.models import Channel, Notification

HEADLINES = {
    "warn": _("A warning from a moderator"),
    "mute": _("You are muted"),
    "suspend": _("Your account is suspended"),
    "ban": _("Your account is banned"),
    "rename": _("Your name was changed"),
    "hide_message": _("A message of yours was hidden"),
    "hide_name": _("The name of your game was hidden"),
    "lifted": _("A sanction on your account was lifted"),
    "denied": _("Your appeal was turned down"),
    "handled": _("Your report has been handled"),
    "removed": _("A moderator has removed you from a game"),
    "cancelled": _("A moderator has cancelled a game of yours"),
    "annulled": _("The result of a game of yours was annulled"),
    "paused": _("A moderator has paused a game of yours"),
    "resumed": _("A moderator has ended the pause in a game of yours"),
    "extended": _("A moderator has added time to a turn in a game of yours"),
    "description_removed": _("The description of your program was removed"),
    "promoted": _("You are now a moderator"),
    "demoted": _("You are no longer a moderator"),
    "second_factor_reset": _("Your second factor for the dashboard was reset"),
}
_SANCTION_EFFECTS = {
    "warn": _("A warning by itself does not restrict your account."),
    "mute": _("You cannot chat or name a game until {until}."),
    "suspend": _("You cannot play until {until}. Meanwhile a cautious bot makes your moves."),
    "ban": _("You are out of all your games, and can join no more."),
    "rename": _("You are now called {name}. You may choose another name, but not the old one."),
    "hide_message": _("The other players no longer see it."),
    "hide_name": _("The game goes on without a name."),
}
_WHICH_SANCTION = {
    "warn": _("This is about the warning of {when}."),
    "mute": _("This is about the mute of {when}."),
    "suspend": _("This is about the suspension of {when}."),
    "ban": _("This is about the ban of {when}."),
    "rename": _("This is about the change of your name on {when}."),
    "hide_message": _("This is about the message that was hidden on {when}."),
    "hide_name": _("This is about the game name that was hidden on {when}."),
}


def compose(notification: Notification) -> Message:
    user, data = check_recipient(notification), notification.data
    base.hold_during_quiet_hours(notification, quiet_hours(user))
    if group_notices.covers(data):
        return group_notices.compose(notification, user)
    sanction = Sanction.objects.filter(pk=data.get("sanction")).first()
    if "sanction" in data and not sanction:
        raise Drop("The sanction is gone.")
    game = Game.objects.filter(pk=data.get("game")).first()
    with translation.override(user.language):
        headline, *lines = describe(data, user, sanction)
        seated = game if game and game.seats.filter(user=user).exists() else None
        page = settings.SITE_URL + ("/settings" if sanction else f"/games/{seated.pk}" if seated else "/")
        if notification.channel != Channel.MAIL:
            about = {"game": str(game.pk)} if game else {}
            text = f"{headline}. {lines[0]}" if sanction and data["what"] == "lifted" else headline
            return Alert(base.title(game) if game else settings.SITE_NAME, text, {"page": page, **about})
        which = gettext("The game: {name}").format(name=base.game_name(game, ())) if game else ""
        parts: list[Part] = [block("heading", headline), block("text", *lines, which)]
        context: ReplyContext = {}
        if data["what"] == "sanction":
            context["sanction"] = data["sanction"]
            appeal = gettext("You can appeal once, in your settings. You can also still export or delete your account.")
            by_mail = gettext("To appeal by mail, reply with the word “appeal”, followed by your reasons.")
            parts += [block("note", appeal, by_mail), Buttons([(gettext("Open your settings"), page)], quiet=True)]
        elif seated:
            parts.append(base.table_button(seated))
        reply_to = new_reply_address(None, user, shows_position=False, context=context)
        return base.email(subject_line(headline), parts, reply_to=reply_to)


def describe(data: dict[str, Any], user: User, sanction: Sanction | None) -> list[str]:
    """Return the headline, and then the effect and the reason, either of which may be empty."""
    what, reason, effect = data["what"], data.get("reason", ""), ""
    if sanction and what == "sanction":
        what, reason = sanction.kind, sanction.reason
        until = format_local_time(sanction.until, user.timezone) if sanction.until else ""
        effect = _SANCTION_EFFECTS[what].format(until=until, name=user.username)
    elif sanction:
        reason = reason or sanction.appeal_answer
        effect = _WHICH_SANCTION[sanction.kind].format(when=format_local_time(sanction.created_at, user.timezone))
    elif what == "handled":
        effect = gettext("A moderator has looked into it. Thank you for telling us.")
    elif what == "description_removed":
        effect = gettext("The program: {name}").format(name=data["program"])
    elif what == "paused" and "ends_at" in data:
        when = format_local_time(datetime.fromisoformat(data["ends_at"]), user.timezone)
        effect = gettext("The pause does not move the game's end date, {when}. Stand-ins then play the rest.")
        effect = effect.format(when=when)
    elif what == "paused":
        until = format_local_time(datetime.fromisoformat(data["until"]), user.timezone)
        effect = gettext("The pause lasts until {until} at the latest.").format(until=until)
    return [str(HEADLINES[what]), effect, reason and gettext("The reason given: {reason}").format(reason=reason)]
