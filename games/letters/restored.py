"""The news that a game was restored from a backup. A player cannot turn it off."""

from datetime import datetime

from accounts.audience import recipient
from games.letters import frame
from games.letters.position import Telling
from games.models.game import Status
from games.selectors.schedule import quiet_hours
from games.services.reply_addresses import new_reply_address
from perudo_api.outbox.messages import Drop, Message, Part, block
from perudo_api.outbox.models import Channel, Notification


def compose(notification: Notification) -> Message:
    user, state = recipient(notification), frame.state_of(notification)
    game, telling = state.game, Telling(state, user)
    if telling.seat is None:
        raise Drop("You have left the game.")
    if not (game.status == Status.ACTIVE and game.to_move == telling.seat):
        frame.respect(notification, quiet_hours(user))
    say = telling.say
    if notification.channel != Channel.MAIL:
        return frame.alert(game, say, say("restored.headline"), turn=game.turn)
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
    return frame.letter(game, say, [*parts, frame.table_button(game, say)], reply_to=reply_to)
