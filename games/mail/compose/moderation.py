"""Notices of what a moderator has done. A player cannot turn these off."""

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.notifications import check_recipient
from games.mail.compose import base
from games.mail.reply_addresses import ReplyContext, new_reply_address
from games.models import Sanction
from games.play.turns import quiet_hours
from perudo_api.common.languages import format_local_time
from perudo_api.outbox.messages import Alert, Buttons, Drop, Message, Part, block
from perudo_api.outbox.models import Channel, Notification

_HEADLINES = {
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
}
_SANCTION_EFFECTS = {
    "warn": _("Nothing else has changed."),
    "mute": _("You cannot chat or name a game until {until}."),
    "suspend": _("You cannot play until {until}. Meanwhile a cautious bot makes your moves."),
    "ban": _("You are out of all your games, and can join no more."),
    "rename": _("You are now called {name}. You may choose another name, but not the old one."),
    "hide_message": _("The other players no longer see it."),
    "hide_name": _("The game goes on without a name."),
}


def compose(notification: Notification) -> Message:
    user, data = check_recipient(notification), notification.data
    base.hold_during_quiet_hours(notification, quiet_hours(user))
    what, reason = data["what"], data.get("reason", "")
    with translation.override(user.language):
        lines = [gettext("A moderator has looked into it. Thank you for telling us.")] if what == "handled" else []
        if "sanction" in data:
            if not (sanction := Sanction.objects.filter(pk=data["sanction"]).first()):
                raise Drop("The sanction is gone.")
            reason = sanction.appeal_answer
            if what == "sanction":
                what, reason = sanction.kind, sanction.reason
                until = format_local_time(sanction.until, user.timezone) if sanction.until else ""
                lines = [_SANCTION_EFFECTS[what].format(until=until, name=user.username)]
        headline = str(_HEADLINES[what])
        page = f"{settings.SITE_URL}/settings" if "sanction" in data else f"{settings.SITE_URL}/"
        if notification.channel != Channel.MAIL:
            return Alert("Perudo", headline, {"page": page})
        why = reason and gettext("The reason given: {reason}").format(reason=reason)
        parts: list[Part] = [block("heading", headline), block("text", *lines, why)]
        context: ReplyContext = {}
        if data["what"] == "sanction":
            context["sanction"] = data["sanction"]
            appeal = gettext("You can appeal once, in your settings. You can also still export or delete your account.")
            by_mail = gettext("To appeal by mail, reply with the word “appeal”, followed by your reasons.")
            parts += [block("note", appeal, by_mail), Buttons([(gettext("Open your settings"), page)], quiet=True)]
        reply_to = new_reply_address(None, user, shows_position=False, context=context)
        return base.email(f"Perudo: {headline}", parts, reply_to=reply_to)
