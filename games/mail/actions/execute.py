"""Choosing what to do with a command, from who sent it and which email it answers."""

from django.utils import timezone

from accounts import notifications
from accounts.models import User
from games.clocks import late_players
from games.engine.moves import Move, MoveType
from games.mail import questions
from games.mail.actions import account, confirming, groups, lobby, site_invitations, table
from games.mail.actions.outcome import CHAT_POSTED, PLAYED, Outcome, question
from games.mail.parse import commands
from games.mail.parse.commands import Command
from games.mail.reply_addresses import context_of
from games.models import GroupInvitation, Invitation, ReplyAddress, Seat
from games.models.game import Status
from games.play.store import LockedGame
from games.play.turns import refresh_clock
from games.players.rechecks import change_unless_locked
from perudo_api.common.problems import Problem
from perudo_api.outbox.mailboxes import mailbox

# These need to know which game is meant.
GAME_COMMANDS = (
    *(commands.Play, commands.Ask, commands.SetOrders, commands.Say),
    *(commands.Pause, commands.Resume, commands.Rematch, commands.Start),
)


def execute_command(address: ReplyAddress, user: User | None, command: Command, chat: str = "") -> Outcome:
    """`user` is the owner of the reply address, or None if they have no account."""
    asked = context_of(address).get("asks")
    try:
        if asked and isinstance(command, commands.Accept | commands.Decline):
            if refusal := confirming.record_answer(address, yes=isinstance(command, commands.Accept)):
                return refusal
            command, chat = questions.from_json(asked), context_of(address).get("chat", "")
        elif user and not isinstance(command, commands.Ask) and confirming.needs_confirming(address, command):
            command = commands.Ask(command)
        outcome = _execute(address, user, command, chat)
    except Problem as problem:
        outcome = Outcome(problem.code)
    except User.DoesNotExist:  # The account has just been deleted.
        outcome = Outcome("unauthenticated")
    if not chat or isinstance(command, commands.Say) or outcome.code in ("question", "already_played"):
        return outcome
    if outcome.code in (PLAYED, "orders") and user and address.game_id:
        return outcome.with_note(table.post_chat(address.game_id, user, chat))
    return outcome.with_note("chat_not_posted")


def _execute(address: ReplyAddress, user: User | None, command: Command, chat: str) -> Outcome:
    invitation = address.invitation
    recipient = user.email if user else invitation.address if invitation else address.recipient
    if isinstance(command, commands.Unsubscribe | commands.Subscribe):
        subscribed = isinstance(command, commands.Subscribe)
        notifications.set_subscribed(mailbox=mailbox(recipient), subscribed=subscribed)
        return Outcome("subscribed" if subscribed else "unsubscribed")
    if isinstance(command, commands.Ask) and not isinstance(command.command, (*GAME_COMMANDS, *groups.LEAVING)):
        return question(command.command)
    if user and isinstance(command, commands.Appeal):
        return account.appeal(user, command.text, context_of(address).get("sanction"))
    if user and user.is_banned_or_suspended(timezone.now()):
        return Outcome("barred")

    seat = Seat.objects.filter(game=address.game_id, user=user).first() if user and address.game_id else None
    answers = isinstance(command, commands.Accept | commands.Decline)
    if invitation and answers and (invitation.state == Invitation.State.PENDING or seat is None):
        return lobby.answer_invitation(invitation, user, accept=isinstance(command, commands.Accept))
    if seat and user and seat.substituted and not seat.out and seat.game.running:
        late_players.reclaim_seat(game_id=seat.game_id, player=user)  # Any reply takes the seat back from the bot.
    group = context_of(address).get("group", {})
    if outcome := groups.execute(group, address.game_id, user, command):
        return outcome
    to_a_stranger = not (address.user_id or address.game_id or group)
    if to_a_stranger and (outcome := site_invitations.execute(recipient, _language(address), user, command)):
        return outcome

    match command:
        case commands.NewGame():
            return lobby.new_game(command, user, recipient, _language(address))
        case commands.Help():
            return Outcome("help")
        case commands.Unclear(reason) if group and not (seat or reason.startswith(("bad_", "no_such", "not_alone"))):
            return Outcome("no_group_command")
        case commands.Unclear(reason):
            return Outcome(_why_unclear(reason, invitation, seat))
        case commands.SetLanguage(code) if user is None and invitation:
            Invitation.objects.filter(pk=invitation.pk).update(language=code)
            return Outcome("language")
        case commands.SetLanguage(code) if user is None and "invitation" in group:
            GroupInvitation.objects.filter(pk=group["invitation"]).update(language=code)
            return Outcome("language", {"language": code})
    if user and (outcome := account.execute(user, command)):
        if seat and seat.game.running:  # The other games follow after the commit, but the answer shows this one.
            change_unless_locked(seat.game_id, _refresh_clock)
        return outcome
    if user and seat:
        return _execute_in_game(address, seat, user, command, chat)
    if address.game_id:
        return Outcome("not_seated")
    if user is None:
        return Outcome("no_account")
    if isinstance(command, commands.Status):
        return Outcome("games")
    return Outcome("which_game" if isinstance(command, GAME_COMMANDS) else "no_question")


def _execute_in_game(address: ReplyAddress, seat: Seat, user: User, command: Command, chat: str) -> Outcome:
    game = seat.game
    resigns = commands.resigns(command)
    if game.status == Status.WAITING and (resigns or isinstance(command, commands.Decline)):
        if resigns or address.invitation_id:
            return lobby.leave(game, user, code="left" if resigns else "declined")
        return question(commands.Play(Move(MoveType.RESIGN)))  # A no to a mail that asked nothing may mean anything.
    match command:
        case commands.Play():
            return table.play(address, game, user, command)
        case commands.Ask(likely):
            return table.ask(address, game, user, likely, chat)
        case commands.SetOrders(orders):
            return table.set_orders(address, game, user, orders)
        case commands.Say():
            result = table.post_chat(game.pk, user, chat)
            return Outcome("said") if result == CHAT_POSTED else Outcome("not_said", notes=(result,))
        case commands.Pause(days):
            return table.pause(game, user, days)
        case commands.Resume():
            return table.resume(game, user)
        case commands.Accept() | commands.Decline() if until := context_of(address).get("pause_until"):
            return table.answer_pause(game, user, until, agree=isinstance(command, commands.Accept))
        case commands.Start():
            return lobby.start(game, user)
        case commands.Rematch():
            return lobby.rematch(game, user)
        case commands.Status():
            return Outcome("status")
        case commands.Accept() if address.invitation_id:
            return Outcome("status")
    return Outcome(_why_unclear("unknown", None, seat))  # A yes or a no, but the email asked nothing.


def _why_unclear(reason: str, invitation: Invitation | None, seat: Seat | None) -> str:
    """Only someone who has dice is asked for a move."""
    if reason.startswith(("bad_", "no_such")):
        return reason
    if seat is None and invitation and invitation.state == Invitation.State.PENDING:
        return "unclear_invitation"
    return reason if reason == "not_alone" or (seat and seat.game.running and not seat.out) else "no_command"


def _refresh_clock(locked: LockedGame) -> None:
    if locked.game.running:
        refresh_clock(locked)


def _language(address: ReplyAddress) -> str:
    """Return the language in which we wrote to someone who has no account."""
    return address.invitation.language if address.invitation else context_of(address).get("language", "en")
