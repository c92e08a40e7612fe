"""What we tell a player unasked: a turn, a bid, a nudge, a timeout, going out, the end."""

from datetime import datetime
from functools import partial

from django.utils import timezone

from accounts.notifications import check_recipient, unsubscribe_link
from games.engine.clock import TurnClock
from games.mail.compose import base
from games.mail.compose.position import GameDescription
from games.mail.reply_addresses import new_reply_address
from games.models import Game, Recheck, Seat
from games.models.game import Status
from games.play.outages import uptime
from games.play.state import GameState
from games.play.turns import quiet_hours
from perudo_api.outbox.messages import Drop, Message, Part, block
from perudo_api.outbox.models import Channel, Notification

_OF_ONE_TURN = ("turn", "bid", "nudge")


def compose(notification: Notification) -> Message:
    user, state, kind = check_recipient(notification), base.state_of(notification), notification.kind
    game, seat = state.game, state.require_seat(user)
    if kind in _OF_ONE_TURN:
        _require_current(notification, state, seat)
    quiet = quiet_hours(user)
    if kind in ("turn", "nudge"):  # While a player's clock runs, news of their turn is urgent.
        quiet = TurnClock.from_json(game.turn_clock).with_quiet(quiet, timezone.now()).quiet if game.pace.slow else None
    base.hold_during_quiet_hours(notification, quiet)

    telling = GameDescription(state, user)
    say, headline = telling.say, _headline(notification, telling)
    if notification.channel != Channel.MAIL:
        if not notification.attempts:
            _give_time_back(notification, game)
        return base.game_alert(game, say, headline, turn=notification.data.get("turn", game.turn))

    parts: list[Part] = [block("heading", headline)]
    reply_to = new_reply_address(game, user, shows_position=kind in _OF_ONE_TURN) if telling.playing else ""
    if kind in _OF_ONE_TURN:
        parts += telling.position(reply_to, _true_deadline(state))
    else:
        parts += [block("text", *_explanation(notification, telling, game, seat))]
        parts += telling.standings() if kind == "game_over" else []
        parts += telling.reveal() if kind != "timed_out" else []
    parts.append(base.table_button(game, say))
    if reply_to:
        parts.append(block("note", say("note.commands")))
    return base.game_email(
        game,
        say,
        parts,
        reply_to=reply_to,
        unsubscribe=unsubscribe_link(user.email, user.language),
        after_sending=partial(_give_time_back, notification, game),
    )


def _require_current(notification: Notification, state: GameState, seat: Seat) -> None:
    game, data = state.game, notification.data
    if game.status != Status.ACTIVE or game.turn != data["turn"] or seat.automatic:
        raise Drop("The game had moved on.")
    if notification.kind == "nudge" and len(game.turn_clock.get("nudged", ())) != data["count"]:
        raise Drop("A later reminder took its place.")


def _give_time_back(notification: Notification, game: Game) -> None:
    if notification.kind == "turn" and notification.is_late(timezone.now()):
        Recheck.objects.create(game=game)


def _true_deadline(state: GameState) -> datetime:
    """The wait for this very mail is given back, though the game does not know that yet."""
    clock = TurnClock.from_json(state.game.turn_clock)
    return clock.with_outages(uptime(state, since=clock.began, now=timezone.now()).outages).deadline


def _headline(notification: Notification, telling: GameDescription) -> str:
    say, view, kind = telling.say, telling.view, notification.kind
    if kind == "bid":
        return say("headline.bid", name=telling.name(view["round"]["bids"][-1]["seat"]))
    if kind == "game_over":
        won = view["winner"] == telling.seat
        return say("headline.won") if won else say("headline.game_over", name=telling.name(view["winner"]))
    return say("headline.substituted" if notification.data.get("action") == "substituted" else f"headline.{kind}")


def _explanation(notification: Notification, telling: GameDescription, game: Game, seat: Seat) -> list[str]:
    say, view = telling.say, telling.view
    if notification.kind == "timed_out":
        sentences = [say(f"timed_out.{notification.data['action']}")]
        if telling.playing and seat.timeouts and not seat.substituted:
            sentences.append(say("timed_out.left", count=game.pace.max_timeouts - seat.timeouts))
            sentences += [say("timed_out.away")] if game.pace.allows_vacation else []
        return sentences
    placed = say("game_over.place", place=seat.place, players=len(view["players"]))
    return [placed, say("game_over.wait" if notification.kind == "out" else "game_over.thanks")]
