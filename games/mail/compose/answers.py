"""The one answer to a reply: what came of it, and the position now. It goes at once, even in quiet hours."""

from django.utils import timezone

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
from games.play.orders import orders_json
from games.play.state import GameState
from perudo_api.common.languages import Words
from perudo_api.outbox.messages import Email, Part, block
from perudo_api.outbox.models import Notification

_WITH_HELP = {"help", "empty", "unknown", "accepted"}
_HELP = ("bid", "calls", "orders", "every_bid", "vacation", "timezone", "language", "status", "resign")


def compose(notification: Notification) -> Email:
    user, state = check_recipient(notification) if notification.user else None, base.state_of(notification)
    game, outcome = state.game, notification.data["outcome"]
    invitation = Invitation.objects.filter(pk=notification.data["invitation"]).first()
    say = base.words(user.language if user else invitation.language if invitation else "en")
    headline = say(f"done.{outcome}") if f"done.{outcome}" in say else say("done.nothing")
    parts: list[Part] = [block("heading", headline)]
    if f"why.{outcome}" in say:
        parts.append(block("text", say(f"why.{outcome}", **_facts(user, say))))

    reply_to = ""
    if user and state.seat_of(user):
        telling = GameDescription(state, user)
        if telling.playing or game.status == Status.WAITING:
            reply_to = new_reply_address(game, user, shows_position=telling.playing)
        parts += [*_position(state, user, telling, reply_to), base.table_button(game, say)]
        if reply_to and outcome in _WITH_HELP:
            parts += [block("label", say("help.rules")), block("text", say("help.game"), say("help.raise"))]
            parts += [block("label", say("help.replies")), block("text", *(say(f"help.{key}") for key in _HELP))]
        elif reply_to:
            parts.append(block("note", say("note.commands")))
    elif invitation and invitation.state == Invitation.State.PENDING and game.status == Status.WAITING:
        reply_to = new_reply_address(game, user, shows_position=False, invitation=invitation)
        parts += how_to_answer(invitation, say, reply_to)
    return base.game_email(game, say, parts, reply_to=reply_to, answers=notification.data["message_id"])


def _position(state: GameState, user: User, telling: GameDescription, reply_to: str) -> list[Part]:
    say, status = telling.say, state.game.status
    if telling.playing:
        orders = [_order(order, say) for order in read_orders(orders_json(state, user)["orders"])]
        listed = [block("label", say("orders.label")), block("lines", *orders)] if orders else []
        return [*telling.position(reply_to), *listed]
    if status == Status.FINISHED:
        over = say("status.finished", name=telling.name(telling.view["winner"]))
        return [block("text", over), *telling.standings(), *telling.reveal()]
    return [block("text", say("status.out" if state.game.running else f"status.{status}"))]


def _facts(user: User | None, say: Words) -> dict[str, object]:
    if user is None:
        return dict.fromkeys(("name", "now", "until", "days"), "")
    now = timezone.now()
    until = user.vacation_until if is_away(user, now) else None
    return {
        "name": user.username,
        "now": say.moment(now, user.timezone),
        "until": say.moment(until or now, user.timezone),
        "days": days_left(user, now),
    }


def _order(order: Order, say: Words) -> str:
    then = order.then
    action = say(f"orders.{then.type}", bid=f"{then.quantity}×{then.face}")
    when = order.as_json()["when"]
    if order.min and order.min == order.max:
        when = {"exactly": f"{order.min}×{order.face}" if order.face else order.min}
    tests = [say(f"orders.{test}", value=value) for test, value in when.items()]
    return say("orders.when", tests=", ".join(tests) or say("orders.any"), action=action)
