"""The answer to a player's mail: its outcome, and the current position. It is sent at once, even in quiet hours."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from django.utils import timezone, translation
from django.utils.translation import gettext

from accounts.addresses import MAX_EXTRA_ADDRESSES
from accounts.models import User
from accounts.notifications import check_recipient, unsubscribe_link
from accounts.registration import would_admit_address
from accounts.vacations import days_left, is_away
from games.engine.rules import MAX_DICE, MAX_PLAYERS
from games.mail.compose import base, questions
from games.mail.compose.chat import UnreadChat
from games.mail.compose.game_list import MAX_GAMES, GameList, open_games
from games.mail.compose.group_answers import GroupAnswer
from games.mail.compose.help import game_help, general_help
from games.mail.compose.invitations import how_to_answer, invitation_subject
from games.mail.compose.lobby import waiting_room
from games.mail.compose.orders import describe_orders
from games.mail.compose.outcomes import DEFAULT_HEADING, EXPLANATIONS, HEADINGS
from games.mail.compose.position import GameDescription, reply_buttons
from games.mail.compose.terms import shorter_game, stakes, table_terms
from games.mail.questions import QUESTION_LIFE, from_json
from games.mail.reply_addresses import ReplyContext, new_reply_address
from games.models import Game, Invitation
from games.models.event import MAX_CHAT_LENGTH
from games.models.game import OPEN, Status
from games.models.moderation import MAX_TEXT_LENGTH
from games.play.orders import orders_json
from games.play.pauses import MAX_PAUSE
from games.play.state import GameState, load_states
from games.players.availability import games_keeping_old_quiet_hours
from perudo_api.common.languages import format_local_time
from perudo_api.outbox.messages import Email, Part, block, subject_line
from perudo_api.outbox.models import Notification

_LIMITS = {
    "max_addresses": MAX_EXTRA_ADDRESSES,
    "max_appeal": MAX_TEXT_LENGTH,
    "max_chat": MAX_CHAT_LENGTH,
    "max_dice": MAX_DICE,
    "max_pause": MAX_PAUSE.days,
    "max_players": MAX_PLAYERS,
    "question_days": QUESTION_LIFE.days,
}


@dataclass(slots=True)
class _Body:
    """What an answer shows under its outcome."""

    subject: str
    reply_to: str
    parts: list[Part] = field(default_factory=list)
    after_sending: Callable[[], object] | None = None


def compose(notification: Notification) -> Email:
    data = notification.data
    # A bounce must not hold back the answer to mail to the public address, since a reply to it ends the bounce.
    user = check_recipient(notification, even_if_bounced="public" in data) if notification.user else None
    state = base.state_of(notification) if notification.topic else None
    invitation = Invitation.objects.filter(pk=data["invitation"]).first()
    outcome = "stale_turn" if state and _position_has_changed(data, state.game) else data["outcome"]
    language = user.language if user else invitation.language if invitation else data.get("language") or "en"
    context: ReplyContext = {} if user or invitation else {"language": language}
    if outcome == "question":
        context |= {"asks": data["asks"], "chat": data["chat"]}
    if data.get("ending"):
        context["ending"] = data["ending"]
    if data.get("sanction"):
        context["sanction"] = data["sanction"]
    group = GroupAnswer(data, state.game if state else None, user)
    if group.context:
        context["group"] = group.context

    with translation.override(language):
        if user and outcome in ("games", "which_game", "no_such_number"):
            body = _list_of_games(user, context)
        elif user and user.is_banned_or_suspended(timezone.now()):
            body = _no_seat(notification, user, invitation, outcome, context)
        # After a withdrawal, a worker may have yet to resign the game, so its position would mislead.
        elif user and state and state.seat_of(user) and outcome != "withdrawn":
            body = _game(state, user, outcome, context, group)
        elif group.subject and not invitation:
            body = _group(notification, user, outcome, context, group)
        else:
            body = _no_seat(notification, user, invitation, outcome, context)
        if outcome == "question":
            asked = from_json(data["asks"])
            parts = group.question(asked) or questions.ask(asked, data["chat"])
            parts.append(reply_buttons(body.reply_to, body.subject, [(gettext("Yes"), "yes")]))
        else:
            parts = _outcome(outcome, data, user, state)
        parts += [*_notes(data), *group.standings(), *body.parts]
        options = {"answers": data["message_id"], "after_sending": body.after_sending}
        if user is None and outcome != "unsubscribed":
            options["unsubscribe"] = unsubscribe_link(notification.address, language)
        return base.email(body.subject, parts, reply_to=body.reply_to, **options)


def _position_has_changed(data: dict[str, Any], game: Game) -> bool:
    """A question about a move must never be put to a later position than the one that the player answered."""
    asked = ((data.get("asked_turn"), game.turn), (data.get("asked_round"), game.round_number))
    return any(then not in (None, now) for then, now in asked)


def _outcome(outcome: str, data: dict[str, Any], user: User | None, state: GameState | None) -> list[Part]:
    values = _LIMITS | _placeholders(user) | {"text": data.get("text", "")}
    heading = str(HEADINGS.get(outcome, DEFAULT_HEADING))
    lines = [EXPLANATIONS[key].format(**values) for key in (outcome, *data.get("notes", ())) if key in EXPLANATIONS]
    if outcome == "other_sender" and values["text"]:
        lines.append(gettext("If that address is yours too, reply “add address {text}”.").format(**values))
    if outcome in ("quiet_hours", "quiet_hours_off", "timezone") and user and games_keeping_old_quiet_hours(user):
        lines.append(
            gettext("You have changed your hours often in this turn, so in some games this waits for your next.")
        )
    if outcome == "said" and state and state.game.status not in OPEN:
        lines.append(gettext("The game is over, so the others will see it only if they look at the table."))
    if outcome == "vacation" and user:
        if state and state.game.status in OPEN and state.seat_of(user) and not state.game.pace.allows_vacation:
            heading = gettext("Your vacation has begun, but not in this game")
        lines += _games_without_vacation(user) + _games_ending_during_vacation(user)
    return [block("heading", heading), block("text", *lines)]


def _games_without_vacation(user: User) -> list[str]:
    games = Game.objects.filter(status__in=OPEN, seats__user=user, seats__out="").order_by("created_at")
    states = load_states([game for game in games if not game.pace.allows_vacation][:MAX_GAMES])
    names = "; ".join(GameDescription(state, user).game_name for state in states)
    return [gettext("These games do not allow it, so their clocks keep running: {names}.").format(names=names)] * bool(
        names
    )


def _games_ending_during_vacation(user: User) -> list[str]:
    if not user.vacation_until:
        return []
    games = Game.objects.filter(status__in=OPEN, ends_at__lte=user.vacation_until, seats__user=user, seats__out="")
    states = load_states(list(games.order_by("ends_at")[:MAX_GAMES]))
    names = "; ".join(GameDescription(state, user).game_name for state in states)
    text = gettext("These games reach their end date while you are away, and a vacation does not move it: {names}.")
    return [text.format(names=names)] if names else []


def _notes(data: dict[str, Any]) -> list[Part]:
    lines = []
    if "public" in data:
        lines.append(
            gettext(
                "This is an automatic answer to a mail that was sent to our public address in your name. A program "
                "reads that address. If you did not write to it, do nothing."
            )
        )
    if data.get("last") and "public" in data:
        lines.append(gettext("It is our last answer today to mail sent there. You can still reply to this mail."))
    elif data.get("last"):
        lines.append(
            gettext(
                "You have had many answers from us, so this is the last until tomorrow or the game's next move. "
                "Your replies still take effect."
            )
        )
    return [block("aside", *lines)] if lines else []


def _list_of_games(user: User, context: ReplyContext) -> _Body:
    games = GameList(user, open_games(user))
    reply_to = new_reply_address(None, user, shows_position=False, context=context | games.context)
    return _Body(subject_line(gettext("your games")), reply_to, games.parts, games.mark_sent)


def _game(state: GameState, user: User, outcome: str, context: ReplyContext, group: GroupAnswer) -> _Body:
    game, description = state.game, GameDescription(state, user)
    reply_to = new_reply_address(game, user, shows_position=description.playing, context=context)
    if outcome == "question":  # It is kept short.
        return _Body(description.subject, reply_to, description.summary() if description.playing else [])
    chat = UnreadChat(state, user, reply_to)
    parts = [*chat.parts, *_position(state, user, description, reply_to), base.table_button(game)]
    if outcome == "new_game":
        parts.insert(0, block("text", table_terms(game), shorter_game(game), stakes(game, user=user)))
    takes_part = description.playing or game.status == Status.WAITING
    first_game = outcome in ("accepted", "new_game") and user.seats.count() == 1
    if takes_part and (first_game or outcome in ("help", "empty", "unknown")):
        parts += game_help(game)
    if outcome == "standings":
        parts.insert(0, block("section", description.game_name))
    if outcome == "help":
        parts += [*group.commands(), *general_help(has_account=True)]
    else:
        parts += [base.commands_note() if takes_part else base.after_game_note(), *group.commands()]
    return _Body(description.subject, reply_to, parts, chat.mark_sent)


def _group(
    notification: Notification, user: User | None, outcome: str, context: ReplyContext, group: GroupAnswer
) -> _Body:
    recipient = "" if user else notification.address
    reply_to = new_reply_address(None, user, shows_position=False, recipient=recipient, context=context)
    more = _general_help(notification, user) if outcome == "help" else []
    return _Body(group.subject, reply_to, group.next_steps(reply_to) + more)


def _position(state: GameState, user: User, description: GameDescription, reply_to: str) -> list[Part]:
    if description.playing:
        orders = describe_orders(orders_json(state, user))
        label = block("label", gettext("Your standing orders for this round"))
        return description.position(reply_to) + ([label, block("lines", *orders)] if orders else [])
    if state.game.status == Status.FINISHED:
        over = gettext("This game is over, and {name} won.").format(name=description.winner())
        return [block("text", over), *description.standings(), *description.rematch(reply_to), *description.reveal()]
    if state.game.running:
        return [block("text", gettext("You are out of this game. We will write when it ends."))]
    if state.game.status == Status.WAITING:
        return waiting_room(state, user, description, reply_to)
    return [block("text", gettext("This game was cancelled."))]


def _no_seat(
    notification: Notification, user: User | None, invitation: Invitation | None, outcome: str, context: ReplyContext
) -> _Body:
    pending = invitation and invitation.state == Invitation.State.PENDING and invitation.game.status == Status.WAITING
    recipient = "" if user or invitation else notification.address
    game = invitation.game if invitation else None
    reply_to = new_reply_address(
        game, user, shows_position=False, invitation=invitation, recipient=recipient, context=context
    )
    subject = invitation_subject(invitation) if invitation else subject_line(gettext("an answer to your mail"))
    body = _Body(subject, reply_to)
    if user and user.is_banned_or_suspended(timezone.now()):
        if outcome == "barred" and any(row.state == "active" and not row.appealed_at for row in user.sanctions.all()):
            body.parts.append(
                block("text", gettext("To appeal by mail, reply with the word “appeal”, followed by your reasons."))
            )
    elif invitation and pending and outcome != "question":
        body.parts += how_to_answer(invitation, reply_to) + (game_help(invitation.game) if outcome == "help" else [])
    elif outcome in ("help", "no_command", "no_account", "joined_site"):
        body.parts += _general_help(notification, user)
    elif user:
        body.parts.append(base.after_game_note())
    return body


def _general_help(notification: Notification, user: User | None) -> list[Part]:
    may_start = user is not None or would_admit_address(notification.address)
    return general_help(has_account=user is not None, may_start_a_game=may_start)


def _placeholders(user: User | None) -> dict[str, object]:
    if user is None:
        return dict.fromkeys(("name", "now", "until", "days"), "")
    now = timezone.now()
    until = user.vacation_until if is_away(user, now) else None
    times = {name: getattr(user, name) for name in ("quiet_start", "quiet_end", "digest_at")}
    return {
        "name": user.username,
        "now": format_local_time(now, user.timezone),
        "until": format_local_time(until or now, user.timezone),
        "days": days_left(user, now),
        **{name: "–" if time is None else f"{time:%H:%M}" for name, time in times.items()},
    }
