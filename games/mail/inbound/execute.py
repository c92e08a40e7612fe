"""Executing a reply's command through the same functions as the API. `compose.answers` has each outcome's text."""

from django.db import transaction

from accounts import notifications
from accounts.models import User
from accounts.profiles import account_for_address
from accounts.vacations import DAYS_A_YEAR
from accounts.zones import find_zone
from games.clocks import late_players
from games.engine.moves import Move, MoveType
from games.lobby import invitations, seats
from games.mail.parse import commands
from games.models import Invitation, ReplyAddress, Seat
from games.models.game import Status
from games.play import moves, orders
from games.play.moves import restored_since
from games.players import availability
from perudo_api.common.problems import Problem
from perudo_api.outbox.mailboxes import mailbox

PLAYED = "played"  # The only outcome that gets no answer, since the next email shows the move.


def execute_command(address: ReplyAddress, user: User | None, command: commands.Command) -> tuple[str, User | None]:
    """Return the outcome and the user. Accepting an invitation may create that user."""
    seat = Seat.objects.filter(game=address.game_id, user=user).first() if user else None
    try:
        if isinstance(command, commands.Unsubscribe):
            owner = user.email if user else address.invitation.address if address.invitation else ""
            notifications.set_subscribed(mailbox=mailbox(owner), subscribed=False)
            return "unsubscribed", user
        invitation_pending = address.invitation and address.invitation.state == Invitation.State.PENDING
        if (
            user is None
            or seat is None
            or (invitation_pending and isinstance(command, commands.Accept | commands.Decline))
        ):
            return _execute_for_invitee(address.invitation, user, command)
        if seat.game.status == Status.WAITING and command in (commands.Decline(), commands.Play(Move(MoveType.RESIGN))):
            seats.leave(game_id=address.game_id, player=user)
            return "declined", user
        if seat.substituted and not seat.out and seat.game.running:  # Any reply takes the seat back from the bot.
            late_players.reclaim_seat(game_id=address.game_id, player=user)
        return _execute_for_player(address, user, command), user
    except Problem as problem:
        return problem.code, user
    except User.DoesNotExist:  # The account has just been deleted.
        return "unauthenticated", user


def _execute_for_invitee(
    invitation: Invitation | None, user: User | None, command: commands.Command
) -> tuple[str, User | None]:
    if invitation and isinstance(command, commands.Decline):
        invitations.decline(invitation=invitation)
        return "declined", user
    if not (invitation and isinstance(command, commands.Accept)):
        return "not_seated", user
    with transaction.atomic():  # If joining fails, the new account is rolled back.
        zone = invitation.inviter.timezone if invitation.inviter else "UTC"
        player = user or account_for_address(address=invitation.address, language=invitation.language, zone=zone)
        seats.join(game_id=invitation.game_id, player=player, entropy=None, invited=True, invitation_id=invitation.pk)
    return "accepted", player


def _execute_for_player(address: ReplyAddress, user: User, command: commands.Command) -> str:
    game_id = address.game_id
    match command:
        case commands.Play(move):
            resigns = move.type == MoveType.RESIGN
            if address.turn is None and not resigns:
                return "no_position"
            any_turn = resigns and not restored_since(game_id, address.created_at)
            played = moves.submit_move(
                game_id=game_id, player=user, move=move, turn=None if any_turn else address.turn or 0
            )
            return "already_played" if played.repeated else PLAYED
        case commands.SetOrders(given):
            if address.round_number is None:
                return "no_position"
            orders.store_orders(game_id=game_id, player=user, round_number=address.round_number, orders=given)
            return "orders" if given else "no_orders"
        case commands.Unclear(reason):
            return reason
        case commands.Help():
            return "help"
        case commands.Status():
            return "status"
        case commands.Accept() if address.invitation_id:
            return "status"
    return _change_settings(user, command)


def _change_settings(user: User, command: commands.Command) -> str:
    match command:
        case commands.SetTimezone(text):
            if not (zone := find_zone(text)):
                return "unknown_zone"
            availability.change_profile(user=user, changes={"timezone": zone})
            return "timezone"
        case commands.SetLanguage(code):
            availability.change_profile(user=user, changes={"language": code})
            return "language"
        case commands.SetVacation(days):
            availability.set_vacation(user=user, days=days and min(days, DAYS_A_YEAR + 1))
            return "vacation_off" if days == 0 else "vacation"
        case commands.EveryBid(on):
            notifications.change_preferences(user=user, changes={"bid": {"mail": on}})
            return "every_bid_on" if on else "every_bid_off"
    return "unknown"  # A yes or a no, but there is no invitation to answer.
