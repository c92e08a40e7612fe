"""Notifications about a game in play: a turn, a bid, a reminder, a timeout, elimination, a restore, and the result."""

from datetime import datetime

from django.utils import timezone, translation
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from accounts.notifications import check_recipient, unsubscribe_link
from games.engine.clock import TurnClock
from games.mail import groups
from games.mail.compose import base, digest, group_parts
from games.mail.compose.alerts import position_alert
from games.mail.compose.chat import UnreadChat
from games.mail.compose.late_mail import deadline_after_outages, recheck_clock_if_late
from games.mail.compose.position import PLAYED_OUT, GameDescription
from games.mail.compose.terms import stakes
from games.mail.reply_addresses import new_reply_address
from games.models import Game, Seat
from games.models.game import Status
from games.play.state import GameState
from games.play.turns import quiet_hours
from perudo_api.common.languages import format_local_time
from perudo_api.outbox.messages import Drop, Message, Part, block
from perudo_api.outbox.models import Channel, Notification

_KINDS_FOR_ONE_TURN = ("turn", "bid", "nudge")
_HEADLINES = {
    "turn": _("It is your turn"),
    "nudge": _("A reminder: it is still your turn"),
    "timed_out": _("You ran out of time"),
    "out": _("You are out"),
}
_TIMEOUT_ACTIONS = {
    "stand_in": _("A cautious bot made that one move for you."),
    "lose_die": _("That cost you a die."),
    "forfeit": _("You have forfeited the game. We will tell you how it ends."),
    "substituted": _(
        "The host has asked a cautious bot to play for you while you are away. Reply “status” to take your seat back."
    ),
}


def compose(notification: Notification) -> Message:
    user, state, kind = check_recipient(notification), base.state_of(notification), notification.kind
    game, seat = state.game, state.require_seat(user)
    if kind in _KINDS_FOR_ONE_TURN:
        _require_current(notification, state, seat)
    if digest.is_due(notification, state, user):
        with translation.override(user.language):
            return digest.compose(notification, user)
    quiet = quiet_hours(user)
    if kind in ("turn", "nudge"):  # These are urgent, so they wait only for quiet hours that also stop the clock.
        quiet = TurnClock.from_json(game.turn_clock).with_quiet(quiet, timezone.now()).quiet if game.pace.slow else None
    base.hold_during_quiet_hours(notification, quiet)

    with translation.override(user.language):
        description = GameDescription(state, user)
        headline = _headline(notification, description)
        if notification.channel != Channel.MAIL:
            if not notification.attempts:
                recheck_clock_if_late(notification)
            turn = notification.data.get("turn", game.turn)
            if kind == "game_over" and game.played_out:
                headline = f"{headline}{'' if headline.endswith('!') else '.'} {PLAYED_OUT}"
            return position_alert(state, description, headline, turn=turn)

        shows_position = kind in _KINDS_FOR_ONE_TURN
        reply_to = new_reply_address(game, user, shows_position=shows_position)
        chat = UnreadChat(state, user, reply_to)
        parts: list[Part] = [block("heading", headline), *chat.parts]
        if kind == "nudge":
            parts.append(block("text", stakes(game, seat.timeouts, user)))
        if shows_position:
            parts += description.position(reply_to, deadline_after_outages(state))
        else:
            parts += [block("text", *_explanation(notification, description, game, seat))]
            parts += [*description.standings(), *description.rematch(reply_to)] if kind == "game_over" else []
            parts += description.reveal() if kind != "timed_out" else []
        parts += [base.table_button(game), base.commands_note() if description.playing else base.after_game_note()]
        if game.tournament_id:
            parts += group_parts.commands_note(groups.load({}, game.pk), user)

        def after_sending() -> None:
            chat.mark_sent()
            recheck_clock_if_late(notification)

        unsubscribe = unsubscribe_link(user.email, user.language, known=notification.mailbox)
        return base.email(
            description.subject, parts, reply_to=reply_to, unsubscribe=unsubscribe, after_sending=after_sending
        )


def _require_current(notification: Notification, state: GameState, seat: Seat) -> None:
    game, data = state.game, notification.data
    if game.status != Status.ACTIVE or game.turn != data["turn"] or seat.automatic or game.played_out:
        raise Drop("The game had moved on.")
    if notification.kind == "nudge" and len(game.turn_clock.get("nudged", ())) != data["count"]:
        raise Drop("A later reminder took its place.")


def _headline(notification: Notification, description: GameDescription) -> str:
    if notification.kind == "bid":
        return gettext("{name} has bid").format(name=description.name(description.round["bids"][-1]["seat"]))
    if notification.kind == "game_over":
        return description.result()
    if notification.data.get("action") == "substituted":
        return gettext("A bot is keeping your seat")
    return str(_HEADLINES[notification.kind])


def timeout_summary(action: str) -> list[str]:
    """Word a timeout for the inbox, which is read later and cannot be replied to."""
    if action == "substituted":
        return [gettext("The host asked a cautious bot to play for you while you were away.")]
    effect = gettext("You have forfeited the game.") if action == "forfeit" else _TIMEOUT_ACTIONS[action]
    return [str(_HEADLINES["timed_out"]), str(effect)]


def _explanation(notification: Notification, description: GameDescription, game: Game, seat: Seat) -> list[str]:
    if notification.kind == "timed_out":
        sentences = [str(_TIMEOUT_ACTIONS[notification.data["action"]])]
        if description.playing and seat.timeouts and not seat.substituted:
            left = game.pace.max_timeouts - seat.timeouts
            warning = ngettext(
                "If it happens on your next turn too, you forfeit the game.",
                "If it happens {count} more times in a row, you forfeit the game.",
                left,
            )
            sentences.append(warning.format(count=left))
            if game.pace.allows_vacation:
                sentences.append(gettext("If you are away, a reply such as “vacation 5 days” stops your clock."))
        return sentences
    players = len(description.view["players"])
    placed = gettext("You finished in place {place} of {players}.").format(place=seat.place, players=players)
    if notification.kind == "out":
        return [placed, gettext("The others play on. We will write once more, with the result.")]
    return [placed, gettext("Thank you for playing. This is the last mail about this game.")]


def compose_restored(notification: Notification) -> Message:
    """The notice that a game was restored from a backup. A player cannot turn it off."""
    user, state = check_recipient(notification), base.state_of(notification)
    with translation.override(user.language):
        game, description = state.game, GameDescription(state, user)
        if description.seat is None:
            raise Drop("You have left the game.")
        if not (game.status == Status.ACTIVE and game.to_move == description.seat):
            base.hold_during_quiet_hours(notification, quiet_hours(user))
        headline = gettext("This game was restored from a backup")
        if notification.channel != Channel.MAIL:
            return position_alert(state, description, headline, turn=game.turn)
        when = format_local_time(datetime.fromisoformat(notification.data["backup_at"]), user.timezone)
        parts = [block("heading", headline), *_restore_explanation(game, when)]
        reply_to = new_reply_address(game, user, shows_position=description.playing)
        if description.playing:
            parts += [*description.position(reply_to), base.commands_note()]
        return base.email(description.subject, [*parts, base.table_button(game)], reply_to=reply_to)


def _restore_explanation(game: Game, when: str) -> list[Part]:
    undone = gettext("We are sorry: the server had to go back to {when}, and all that happened after that is undone.")
    if game.redeals[-1]["roll_off"]:
        dice = gettext("The game had not started by then, and its dice come from a new secret.")
    else:
        dice = gettext(
            "The round that was in play began again, with new dice, a new number and a full clock. "
            "Its bids and standing orders are gone, and earlier mails cannot be answered with a move."
        )
    account = gettext(
        "If you have changed your password or address, signed a device out or begun a vacation since then, please do "
        "it again."
    )
    return [block("text", undone.format(when=when), dice), block("text", account)]
