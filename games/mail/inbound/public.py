"""Mail to the From address or to the postmaster.

Anyone can write there under any sender's name, so such mail changes nothing. It gets an answer, which goes to the
sender's own address and asks for a yes.
"""

import re
from contextlib import suppress
from dataclasses import replace
from uuid import UUID

from django.conf import settings
from django.db.models import F, Q
from django.utils import timezone

from accounts.addresses import find_owner, is_valid_address
from accounts.models import User
from accounts.registration import would_admit_address
from games.engine.moves import MoveType
from games.mail import groups
from games.mail.actions import groups as group_actions
from games.mail.actions import lobby
from games.mail.actions.execute import GAME_COMMANDS
from games.mail.actions.outcome import Outcome, question
from games.mail.inbound.answering import answer_public_mail
from games.mail.inbound.known_signatures import ending_of
from games.mail.parse import commands
from games.mail.parse.grammar import read_command
from games.mail.parse.message import Reply
from games.mail.reply_addresses import GroupContext
from games.models import Game, Invitation
from games.models.game import Status
from games.play.guards import check_move
from games.play.locking import locked_game
from perudo_api.common.text import comparable_address, name_key
from perudo_api.outbox.models import Mailbox


def is_public_address(recipient: str) -> bool:
    """RFC 5321 allows "postmaster" with no domain."""
    ours = (settings.CONTACT_ADDRESS, f"postmaster@{settings.MAIL_DOMAIN}", "postmaster")
    return comparable_address(recipient.strip().strip("<>")) in map(comparable_address, ours)


def handle_public_mail(reply: Reply) -> str | None:
    """Return the outcome's code, or None if the mail gets no answer."""
    if isinstance(reply.command, commands.Unclear) and not isinstance(
        in_subject := read_command(reply.subject), commands.Unclear
    ):
        reply = replace(reply, command=in_subject, text=reply.subject)
    sender, command = reply.sender, reply.command
    in_our_domain = not settings.MAIL_ACCOUNT and comparable_address(sender).endswith(f"@{settings.MAIL_DOMAIN}")
    from_us = is_public_address(sender) or in_our_domain
    if reply.automatic or from_us or not is_valid_address(sender):
        return None
    user = find_owner(sender)
    unsubscribed = Mailbox.objects.filter(key=name_key(sender), wants_no_invitations=True)
    if user.leaving if user else unsubscribed.exists() and not isinstance(command, commands.Subscribe):
        return None
    game, invitation = _thread_of(reply, user)
    if user and game is None and commands.answers_a_turn(command):
        game = _only_game_to_move_in(user)
    group = {} if game else _group_of_thread(reply, user)
    outcome = _group_outcome(command, user, game, group) or _outcome(reply, user, game, invitation)
    data = {
        "message_id": reply.message_id,
        "ending": ending_of(reply),
        "invitation": invitation and str(invitation.pk),
        "group": group,
        "language": "ru" if re.search("[а-я]", reply.text) else "en",
    }
    outcome = replace(outcome, game_id=game.pk if game else None)
    return outcome.code if answer_public_mail(user, user.email if user else sender, outcome, data) else None


def _group_outcome(
    command: commands.Command, user: User | None, game: Game | None, group: GroupContext
) -> Outcome | None:
    if user and user.is_banned_or_suspended(timezone.now()):
        return None
    if isinstance(command, commands.Accept | commands.Decline):
        return question(command) if "invitation" in group else None
    unconfirmed = commands.Ask(command) if isinstance(command, group_actions.LEAVING) else command
    return group_actions.execute(group, game.pk if game else None, user, unconfirmed)


def _outcome(reply: Reply, user: User | None, game: Game | None, invitation: Invitation | None) -> Outcome:
    command = reply.command.command if isinstance(reply.command, commands.Ask) else reply.command
    barred = user and user.is_banned_or_suspended(timezone.now())
    match command:
        case commands.Subscribe() | commands.Unsubscribe():
            return question(command)
        case commands.Appeal() if user:
            return question(command)
        case _ if barred:
            return Outcome("barred")
        case _ if not (user or invitation or would_admit_address(reply.sender)):
            return Outcome("invitation_needed")
        case commands.NewGame() if not (user or would_admit_address(reply.sender)):
            return Outcome("invitation_needed")
        case commands.NewGame():
            return lobby.check_new_game(command) or question(command)
        case commands.Accept() | commands.Decline() if invitation:
            return question(command)
        case commands.Help():
            return Outcome("help")
        case commands.Unclear(reason) if reason.startswith("bad_") or (user and game and not invitation):
            return Outcome(reason)
        case commands.Unclear() if not invitation:
            return Outcome("help")
        case _ if invitation and (user is None or isinstance(command, (*GAME_COMMANDS, commands.Unclear))):
            return Outcome("not_seated")
    if user is None:
        return Outcome("no_account")
    match command:
        case commands.Accept() | commands.Decline():
            return Outcome("no_question")
        case commands.Status() if game:
            return Outcome("status")
        case commands.Status() | commands.ListGames():
            return Outcome("games")
        case _ if game is None:
            return Outcome("which_game") if isinstance(command, GAME_COMMANDS) else question(command)
        case commands.Play(move) if game and move.type != MoveType.RESIGN:
            with locked_game(game.pk) as locked:
                refusal = check_move(locked, locked.require_seat(user), move, None)
            return Outcome(refusal.code) if refusal else question(command, reply.chat, asked_turn=locked.game.turn)
        case commands.SetOrders() if game:
            return question(command, reply.chat, asked_round=game.round_number)
    return question(command, reply.chat if isinstance(command, commands.Say) else "")


def _thread_of(reply: Reply, user: User | None) -> tuple[Game | None, Invitation | None]:
    """Find the game from the id that all its emails have in References, if the sender has a seat or an invitation."""
    for thread_id in _thread_ids(reply):
        if user and (game := Game.objects.filter(pk=thread_id, seats__user=user).first()):
            return game, None
        theirs = Q(address_key=name_key(reply.sender)) | (Q(user=user) if user else Q())
        pending = Invitation.objects.filter(theirs, game=thread_id, state=Invitation.State.PENDING)
        if invitation := pending.filter(game__status=Status.WAITING).first():
            return invitation.game, invitation
    return None, None


def _group_of_thread(reply: Reply, user: User | None) -> GroupContext:
    found = (groups.of_thread(thread_id, user, reply.sender) for thread_id in _thread_ids(reply))
    return next(filter(None, found), GroupContext())


def _thread_ids(reply: Reply) -> list[UUID]:
    ids = []
    for reference in reply.references:
        if (name := reference.strip("<>").partition("@")[0]).count("-") == 4:
            with suppress(ValueError):
                ids.append(UUID(name))
    return ids


def _only_game_to_move_in(user: User) -> Game | None:
    games = Game.objects.filter(status=Status.ACTIVE, seats__user=user, seats__number=F("to_move"))[:2]
    return games[0] if len(games) == 1 else None
