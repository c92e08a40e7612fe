"""The answer to a player's reply: its outcome, and the current position. It is sent at once, even in quiet hours."""

from django.utils import timezone, translation
from django.utils.translation import gettext, pgettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.notifications import check_recipient
from accounts.vacations import days_left, is_away
from games.engine.orders import Order, read_orders
from games.mail.compose import base
from games.mail.compose.invitations import how_to_answer
from games.mail.compose.position import GameDescription
from games.mail.reply_addresses import new_reply_address
from games.models import Invitation
from games.models.game import Status
from games.play.moves import orders_json
from games.play.state import GameState
from perudo_api.common.languages import format_local_time
from perudo_api.outbox.messages import Email, Part, block
from perudo_api.outbox.models import Notification

# Translators: The heading of an answer to a reply, for any outcome that has no heading of its own.
_DEFAULT_HEADING = _("Nothing was played")
# The keys of these two are the outcomes that `games.mail.inbound` stores, which include the API's error codes.
_HEADINGS = {
    "help": _("How to play by mail"),
    "status": _("The game as it stands"),
    "accepted": _("You have a seat"),
    "declined": _("You have declined"),
    "already_played": _("That move was already played"),
    "orders": _("Your orders are noted"),
    "no_orders": _("You have no standing orders now"),
    "timezone": _("Your time zone is set"),
    # Translators: Name the language of the translation.
    "language": _("We will write in English"),
    "vacation": _("Your vacation has begun"),
    "vacation_off": _("Welcome back"),
    "every_bid_on": _("You will hear of every bid"),
    "every_bid_off": _("You will hear only of your own turns"),
    "unsubscribed": _("Mail is off"),
    "unknown_zone": _("Your time zone is unchanged"),
    "no_vacation_left": _("Your vacation is unchanged"),
    "game_full": _("There is no seat left"),
    "already_started": _("The game has started without you"),
    "not_found": _("The invitation is no longer open"),
    "not_seated": _("You have no seat in this game yet"),
}
_EXPLANATIONS = {
    "accepted": _(
        "You play as {name}. By our clock it is now {now}. "
        "If that is not your time, reply with your zone's main city, as in “timezone Berlin”."
    ),
    "declined": _("The seat is free for someone else, and we will not write about this game again."),
    "orders": _("They hold until this round ends. Any that matched the last bid has been played already."),
    "timezone": _("Where you are, it is now {now}."),
    "vacation": _(
        "Your clock stands still until {until}, in every slow game that allows it. Vacation days left this year: "
        "{days}."
    ),
    "vacation_off": _("Your clocks run again. Vacation days left this year: {days}."),
    "unsubscribed": _(
        "We will no longer write about games, except to answer you. Your games go on, and so do their clocks. "
        "The link at the foot of any earlier mail turns it back on."
    ),
    "unknown_zone": _(
        "We do not know that place. "
        "Name the main city of your zone, as in “timezone Berlin” or “timezone America/Chicago”."
    ),
    "no_vacation_left": _("You asked for more days than you have. Vacation days left this year: {days}."),
    "other_sender": _(
        "A reply to our mail came from an address other than this one. "
        "Moves count only from this address, so please send it again from here."
    ),
    "empty": _("We found no words of yours in your reply. Please write at the very top, above the quoted mail."),
    "unknown": _("We could not find a move in your reply. Please write it on a line of its own, at the top."),
    "several": _("Your reply asked for more than one thing, and we never guess. Please send one thing at a time."),
    "doubtful": _("We were not sure that you meant it, and we never guess. Please send the move alone."),
    "no_position": _("That mail did not show the position, so it cannot be answered with a move."),
    "stale_turn": _("The game moved on before your reply came, so it was an answer to an old position."),
    "not_your_turn": _("It is not your turn."),
    "not_playing": _("You have no dice left."),
    "game_not_active": _("The game is not taking moves now."),
    "bid_too_low": _("Your bid does not beat the last one."),
    "bid_too_high": _("You bid more dice than there are on the table. The quantity comes first, then the face."),
    "aces_cannot_open": _("A round cannot open with ones (aces). Please bid a face from 2 to 6."),
    "face_locked": _("In this Calzon round you must keep the face, and raise the quantity."),
    "no_bid_to_call": _("There is no bid to call yet. A round opens with a bid."),
    "calza_not_allowed": _("The rules of this game do not let you call Jonti now."),
    "palifico_not_allowed": _(
        "Calzon can be declared only with the opening bid of a player who has just fallen to one die."
    ),
    "rate_limited": _("You are in too many open games. Please finish one first."),
}
_OUTCOMES_WITH_HELP = {"help", "empty", "unknown", "accepted"}
_RULES_HELP = (
    _(
        "A bid of 3×4 says that at least three dice on the whole table show a four. In turn, each player raises the "
        "bid or calls. A call shows all the dice and costs whoever was wrong a die. The last player with dice wins."
    ),
    _(
        "To raise, bid more dice, or as many of a higher face. "
        "Where aces are wild, a bid of aces needs only half as many, and leaving aces takes double plus one."
    ),
)
_COMMANDS_HELP = (
    _("To bid, write it as “3x4” or “three fours”."),
    _(
        "To say that the last bid is too high, write “doodoo”. "
        "To say that it is exactly right, which can win back a die, write “jonti”."
    ),
    _(
        "To answer a bid before it is made, give orders for this round, one on each line, such as “dudo if 6 or more” "
        "or “4x6 if 3 or less”. To drop them, write “no orders”."
    ),
    _("To get a mail on every bid, so that you can call Jonti out of turn, write “every bid on”."),
    _("To stop your clock while you are away, write “vacation 5 days”, and to come back early, “vacation off”."),
    _("To see deadlines in your own time, write “timezone Berlin”, with the main city of your zone."),
    # Translators: Name the other language and its command, as in "in English, write language en".
    _("To get these mails in Russian, write “language ru”."),
    _("To see the position, write “status”."),
    _("To give up the game, write “resign”."),
)
_ORDER_CONDITIONS = {
    "exactly": pgettext_lazy("order condition", "exactly {value}"),
    "face": pgettext_lazy("order condition", "of face {value}"),
    "min": pgettext_lazy("order condition", "{value} or more"),
    "max": pgettext_lazy("order condition", "{value} or fewer"),
}
_ORDER_ACTIONS = {
    "bid": pgettext_lazy("order action", "raise to {bid}"),
    "dudo": pgettext_lazy("order action", "call Doodoo"),
    "calza": pgettext_lazy("order action", "call Jonti"),
}


def compose(notification: Notification) -> Email:
    user, state = check_recipient(notification) if notification.user else None, base.state_of(notification)
    game, outcome = state.game, notification.data["outcome"]
    invitation = Invitation.objects.filter(pk=notification.data["invitation"]).first()
    with translation.override(user.language if user else invitation.language if invitation else "en"):
        parts: list[Part] = [block("heading", str(_HEADINGS.get(outcome, _DEFAULT_HEADING)))]
        if outcome in _EXPLANATIONS:
            parts.append(block("text", _EXPLANATIONS[outcome].format(**_placeholders(user))))

        reply_to = ""
        if user and state.seat_of(user):
            description = GameDescription(state, user)
            if description.playing or game.status == Status.WAITING:
                reply_to = new_reply_address(game, user, shows_position=description.playing)
            parts += [*_position(state, user, description, reply_to), base.table_button(game)]
            if reply_to and outcome in _OUTCOMES_WITH_HELP:
                parts += [block("label", gettext("How to play")), block("text", *map(str, _RULES_HELP))]
                parts += [block("label", gettext("What you can reply")), block("text", *map(str, _COMMANDS_HELP))]
            elif reply_to:
                parts.append(base.commands_note())
        elif invitation and invitation.state == Invitation.State.PENDING and game.status == Status.WAITING:
            reply_to = new_reply_address(game, user, shows_position=False, invitation=invitation)
            parts += how_to_answer(invitation, reply_to)
        return base.game_email(game, parts, reply_to=reply_to, answers=notification.data["message_id"])


def _position(state: GameState, user: User, description: GameDescription, reply_to: str) -> list[Part]:
    if description.playing:
        orders = [_order(order) for order in read_orders(orders_json(state, user)["orders"])]
        label = block("label", gettext("Your standing orders for this round"))
        return description.position(reply_to) + ([label, block("lines", *orders)] if orders else [])
    if state.game.status == Status.FINISHED:
        over = gettext("This game is over, and {name} won.").format(name=description.winner())
        return [block("text", over), *description.standings(), *description.reveal()]
    if state.game.running:
        return [block("text", gettext("You are out of this game. We will write when it ends."))]
    if state.game.status == Status.WAITING:
        return [block("text", gettext("The game has not started yet. We will write when it is your turn."))]
    return [block("text", gettext("This game was cancelled."))]


def _placeholders(user: User | None) -> dict[str, object]:
    if user is None:
        return dict.fromkeys(("name", "now", "until", "days"), "")
    now = timezone.now()
    until = user.vacation_until if is_away(user, now) else None
    return {
        "name": user.username,
        "now": format_local_time(now, user.timezone),
        "until": format_local_time(until or now, user.timezone),
        "days": days_left(user, now),
    }


def _order(order: Order) -> str:
    action = _ORDER_ACTIONS[order.then.type].format(bid=f"{order.then.quantity}×{order.then.face}")
    when = order.as_json()["when"]
    if order.min and order.min == order.max:
        when = {"exactly": f"{order.min}×{order.face}" if order.face else order.min}
    tests = ", ".join(_ORDER_CONDITIONS[test].format(value=value) for test, value in when.items())
    # Translators: {tests} is a list of the "order condition" phrases, and {action} is an "order action".
    sentence = gettext("When the bid is {tests}, you {action}.")
    return sentence.format(tests=tests or pgettext("order condition", "anything"), action=action)
