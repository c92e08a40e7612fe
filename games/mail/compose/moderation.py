"""What staff have done. A player cannot turn these off."""

from django.conf import settings

from accounts.notifications import check_recipient
from games.mail.compose import base
from games.models import Sanction
from games.play.turns import quiet_hours
from perudo_api.outbox.messages import Alert, Buttons, Drop, Email, Message, Part, block
from perudo_api.outbox.models import Channel, Notification


def compose(notification: Notification) -> Message:
    user, data = check_recipient(notification), notification.data
    base.hold_during_quiet_hours(notification, quiet_hours(user))
    say, what, reason = base.words(user.language), data["what"], data.get("reason", "")
    lines = [say("notice.thanks")] if what == "handled" else []
    if "sanction" in data:
        if not (sanction := Sanction.objects.filter(pk=data["sanction"]).first()):
            raise Drop("The sanction is gone.")
        reason = sanction.appeal_answer
        if what == "sanction":
            what, reason = sanction.kind, sanction.reason
            until = say.moment(sanction.until, user.timezone) if sanction.until else ""
            lines = [say(f"sanction.{what}", until=until, name=user.username)]
    headline = say(f"notice.{what}")
    page = f"{settings.SITE_URL}/settings" if "sanction" in data else f"{settings.SITE_URL}/"
    if notification.channel != Channel.MAIL:
        return Alert("Perudo", headline, {"page": page})
    why = reason and say("notice.reason", reason=reason)
    parts: list[Part] = [block("heading", headline), block("text", *lines, why)]
    if data["what"] == "sanction":
        parts += [block("note", say("notice.appeal")), Buttons([(say("button.settings"), page)], quiet=True)]
    return Email(f"Perudo: {headline}", parts, user.language)
