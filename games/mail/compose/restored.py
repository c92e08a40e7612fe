"""The notice that a game was restored from a backup. A player cannot turn it off."""

from datetime import datetime

from django.utils import translation
from django.utils.translation import gettext as _

from accounts.notifications import check_recipient
from games.mail.compose import base
from games.mail.compose.position import GameDescription
from games.mail.reply_addresses import new_reply_address
from games.models import Game
from games.models.game import Status
from games.play.turns import quiet_hours
from perudo_api.common.languages import format_local_time
from perudo_api.outbox.messages import Drop, Message, Part, block
from perudo_api.outbox.models import Channel, Notification


def compose(notification: Notification) -> Message:
    user, state = check_recipient(notification), base.state_of(notification)
    with translation.override(user.language):
        game, description = state.game, GameDescription(state, user)
        if description.seat is None:
            raise Drop("You have left the game.")
        if not (game.status == Status.ACTIVE and game.to_move == description.seat):
            base.hold_during_quiet_hours(notification, quiet_hours(user))
        headline = _("This game was restored from a backup")
        if notification.channel != Channel.MAIL:
            return base.game_alert(game, headline, turn=game.turn)
        when = format_local_time(datetime.fromisoformat(notification.data["backup_at"]), user.timezone)
        parts = [block("heading", headline), *_explanation(game, when)]
        reply_to = new_reply_address(game, user, shows_position=True) if description.playing else ""
        if reply_to:
            parts += [*description.position(reply_to), base.commands_note()]
        return base.game_email(game, [*parts, base.table_button(game)], reply_to=reply_to)


def _explanation(game: Game, when: str) -> list[Part]:
    undone = _("We are sorry: the server had to go back to {when}, and all that happened after that is undone.")
    if game.redeals[-1]["roll_off"]:
        dice = _("The game had not started by then, and its dice come from a new secret.")
    else:
        dice = _(
            "The round that was in play began again, with new dice, a new number and a full clock. "
            "Its bids and standing orders are gone, and earlier mails cannot be answered with a move."
        )
    account = _(
        "If you have changed your password or address, signed a device out or begun a vacation since then, please do "
        "it again."
    )
    return [block("text", undone.format(when=when), dice), block("text", account)]
