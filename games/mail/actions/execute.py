"""Choosing what to do with a command, from who sent it and which email it answers."""

from django.utils import timezone

from accounts import notifications
from accounts.models import User
from games.clocks import late_players
from games.engine.moves import CALZA, MoveType
from games.mail import questions
from games.mail.actions import account, lobby, table
from games.mail.actions.outcome import CHAT_POSTED, PLAYED, Outcome
from games.mail.parse import commands
from games.mail.parse.commands import Command
from games.mail.reply_addresses import context_of
from games.models import Invitation, ReplyAddress, Seat
from games.models.game import Status
from perudo_api.common.problems import Problem
from perudo_api.outbox.mailboxes import mailbox

# These need to know which game is meant.
GAME_COMMANDS = (
    *(commands.Play, commands.Ask, commands.SetOrders, commands.Say),
    *(commands.Pause, commands.Resume, commands.Rematch, commands.Start),
)


def execute_command(address: ReplyAddress, user: User | None, command: Command, chat: str = "") -> Outcome:
    """`user` is the owner of the reply address, or None if they have no account."""
    try:
        if isinstance(command, commands.Accept | commands.Decline) and "asks" in context_of(address):
            if isinstance(command, commands.Decline):
                return Outcome("not_confirmed")
            command, chat = questions.from_json(context_of(address)["asks"]), context_of(address).get("chat", "")
            if refusal := _use_question(address, command):
                return refusal
        elif "asks" in context_of(address) and command == commands.Play(CALZA):
            command = _unless_it_may_mean_yes(address, commands.Play(CALZA))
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


def _unless_it_may_mean_yes(address: ReplyAddress, jonti: commands.Play) -> Command:
    """ "Spot on" calls Jonti, but in reply to "Did you mean 3×4?" it may mean yes, so we ask again."""
    return jonti if questions.from_json(context_of(address)["asks"]) == jonti else commands.Ask(jonti)


def _use_question(address: ReplyAddress, command: Command) -> Outcome | None:
    """Record the yes, or return why it does not count. A move needs no record, since it names its turn."""
    if isinstance(command, commands.Play) and command.move.type != MoveType.RESIGN:
        return None
    if not isinstance(command, commands.SetOrders) and address.created_at < timezone.now() - questions.QUESTION_LIFE:
        return Outcome("question_expired")
    unanswered = ReplyAddress.objects.filter(pk=address.pk).exclude(context__has_key="answered")
    return None if unanswered.update(context={**context_of(address), "answered": True}) else Outcome("already_answered")


def _execute(address: ReplyAddress, user: User | None, command: Command, chat: str) -> Outcome:
    invitation = address.invitation
    recipient = user.email if user else invitation.address if invitation else address.recipient
    if isinstance(command, commands.Unsubscribe | commands.Subscribe):
        subscribed = isinstance(command, commands.Subscribe)
        notifications.set_subscribed(mailbox=mailbox(recipient), subscribed=subscribed)
        return Outcome("subscribed" if subscribed else "unsubscribed")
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

    match command:
        case commands.NewGame():
            return lobby.new_game(command, user, recipient, _language(address))
        case commands.Help():
            return Outcome("help")
        case commands.Unclear(reason) if seat or not invitation or reason.startswith("bad_"):
            return Outcome(reason)
        case commands.SetLanguage(code) if user is None and invitation:
            Invitation.objects.filter(pk=invitation.pk).update(language=code)
            return Outcome("language")
    if user and (outcome := account.execute(user, command)):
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
    resigns = isinstance(command, commands.Play) and command.move.type == MoveType.RESIGN
    if game.status == Status.WAITING and (resigns or isinstance(command, commands.Decline)):
        return lobby.leave(game, user)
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
    return Outcome("unknown")  # A yes or a no, but the email asked nothing.


def _language(address: ReplyAddress) -> str:
    """Return the language in which we wrote to someone who has no account."""
    return address.invitation.language if address.invitation else context_of(address).get("language", "en")
