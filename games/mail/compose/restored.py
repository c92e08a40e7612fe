"""The news that a game was restored from a backup. A player cannot turn it off."""

from datetime import datetime

from accounts.notifications import check_recipient
from games.mail.compose import base
from games.mail.compose.position import GameDescription
from games.mail.reply_addresses import new_reply_address
from games.models.game import Status
from games.play.turns import quiet_hours
from perudo_api.outbox.messages import Drop, Message, Part, block
from perudo_api.outbox.models import Channel, Notification


def compose(notification: Notification) -> Message:
    user, state = check_recipient(notification), base.state_of(notification)
    game, telling = state.game, GameDescription(state, user)
    if telling.seat is None:
        raise Drop("You have left the game.")
    if not (game.status == Status.ACTIVE and game.to_move == telling.seat):
        base.hold_during_quiet_hours(notification, quiet_hours(user))
    say = telling.say
    if notification.channel != Channel.MAIL:
        return base.game_alert(game, say, say("restored.headline"), turn=game.turn)
    when = say.moment(datetime.fromisoformat(notification.data["backup_at"]), user.timezone)
    dice = say("restored.lobby" if game.redeals[-1]["roll_off"] else "restored.round")
    parts: list[Part] = [
        block("heading", say("restored.headline")),
        block("text", say("restored.undone", when=when), dice),
        block("text", say("restored.account")),
    ]
    reply_to = new_reply_address(game, user, shows_position=True) if telling.playing else ""
    if reply_to:
        parts += [*telling.position(reply_to), block("note", say("note.commands"))]
    return base.game_email(game, say, [*parts, base.table_button(game, say)], reply_to=reply_to)
