"""The commands that make, join, leave and start a game."""

from django.db import transaction
from django.utils import timezone

from accounts.addresses import is_valid_address
from accounts.models import User
from accounts.profiles import account_for_address
from accounts.registration import would_admit_address
from accounts.users import find_user
from games.engine.pace import MAX_GAME_SECONDS, MAX_TURN_SECONDS, MIN_SECONDS_BY_MAIL, Pace
from games.engine.rules import MAX_DICE, MAX_PLAYERS, PRESETS, Rules, read_rules
from games.lobby import invitations, rematches, seats
from games.lobby.invitation_links import account_for_invitee, admits_invitee
from games.mail.actions.outcome import Outcome, about
from games.mail.actions.table import REPEAT_WINDOW
from games.mail.parse.commands import NewGame
from games.models import Game, Invitation
from games.models.game import OPEN, Status, Visibility
from perudo_api.common.problems import Problem
from perudo_api.common.text import comparable_address, name_key


def answer_invitation(invitation: Invitation, user: User | None, *, accept: bool) -> Outcome:
    if not accept:
        invitations.decline(invitation=invitation)
        return Outcome("declined")
    if invitation.game.status == Status.CANCELLED:
        return Outcome("not_found")
    if not (user or admits_invitee(invitation)):
        return Outcome("invitation_needed")
    with transaction.atomic():  # If joining fails, the new account is rolled back.
        player = user or account_for_invitee(invitation)
        seats.join(game_id=invitation.game_id, player=player, entropy=None, invited=True, invitation_id=invitation.pk)
    return Outcome("accepted", new_user=None if user else player)


def leave(game: Game, user: User, *, code: str) -> Outcome:
    left = seats.leave(game_id=game.pk, player=user)
    return Outcome("left_and_cancelled" if left.game.status == Status.CANCELLED else code)


def start(game: Game, user: User) -> Outcome:
    try:
        seats.start(game_id=game.pk, player=user, entropy=None)
    except Problem as problem:
        notes = {"forbidden": "not_host", "too_few_players": "too_few_players"}
        if game.status != Status.WAITING:
            return Outcome("status")
        return Outcome("not_started", notes=(notes.get(problem.code, problem.code),))
    return Outcome("started")


def rematch(game: Game, user: User) -> Outcome:
    """A reply to an old email continues from the latest of the rematches that have been played since."""
    finished = Game.objects.filter(status=Status.FINISHED, seats__user=user)
    while game.rematch and (later := finished.filter(pk=game.rematch).first()):
        game = later
    try:
        state = rematches.rematch(game_id=game.pk, player=user, entropy=None)
    except Problem as problem:
        return Outcome("no_rematch", notes=(problem.code,))
    waits_as_host = state.game.status == Status.WAITING and state.require_seat(user).number == state.game.host
    return Outcome("rematch_offered" if waits_as_host else "rematch_joined", game_id=state.game.pk)


def check_new_game(command: NewGame) -> Outcome | None:
    """Return what is wrong with the command, if anything."""
    if len(command.players) >= MAX_PLAYERS:
        return Outcome("too_many_players")
    if command.dice is not None and not 1 <= command.dice <= MAX_DICE:
        return Outcome("bad_dice")
    if not (_pace(command).by_mail and _pace(command).turn_seconds <= MAX_TURN_SECONDS):
        return Outcome("bad_pace")
    if command.game_seconds is not None and not MIN_SECONDS_BY_MAIL <= command.game_seconds <= MAX_GAME_SECONDS:
        return Outcome("bad_end_date")
    if command.preset not in (None, *PRESETS):
        return Outcome("bad_new_game")
    for player in command.players:
        if not (is_valid_address(player) if "@" in player else find_user(player)):
            return about("bad_invitee" if "@" in player else "unknown_player", player)
    return None


def new_game(command: NewGame, user: User | None, address: str, language: str) -> Outcome:
    """Make the game and all its invitations, or nothing. Someone who has no account gets one."""
    if not (user or would_admit_address(address)):
        return Outcome("invitation_needed")
    if refusal := check_new_game(command):
        return refusal
    unique = {comparable_address(player): player for player in command.players}
    for own in (address, user.username if user else ""):
        unique.pop(comparable_address(own), None)
    if not (players := list(unique.values())):
        return Outcome("nobody_invited")
    rules = read_rules({"preset": command.preset or "standard"} | ({"dice": command.dice} if command.dice else {}))
    if user and (same := _just_made(user, players, rules, _pace(command))):
        return Outcome("new_game_repeated", game_id=same.pk)
    try:
        with transaction.atomic():
            host = user or account_for_address(address=address, language=language, zone="UTC")
            game = seats.create_game(
                host=host,
                seats=len(players) + 1,
                visibility=Visibility.PRIVATE,
                rated=False,
                rules=rules,
                pace=_pace(command),
            ).game
            for player in players:
                invitations.invite(game_id=game.pk, host=host, **{"email" if "@" in player else "username": player})
    except Problem as problem:
        if problem.code == "rate_limited":
            return Outcome("no_invitations_left" if not user or seats.is_under_game_limit(user) else "too_many_games")
        return Outcome("nobody_invited" if problem.code == "invalid" else problem.code)
    return Outcome("new_game", game_id=game.pk, notes=() if user else ("new_account",), new_user=None if user else host)


def _pace(command: NewGame) -> Pace:
    turn_seconds = Pace().turn_seconds if command.turn_seconds is None else command.turn_seconds
    return Pace(turn_seconds=turn_seconds, game_seconds=command.game_seconds)


def _just_made(user: User, players: list[str], rules: Rules, pace: Pace) -> Game | None:
    recent = Game.objects.filter(seats__user=user, status__in=OPEN, created_at__gt=timezone.now() - REPEAT_WINDOW)
    for game in recent:
        sent = game.invitations.filter(inviter=user).values_list("address_key", "user__username_key")
        same_players = {address or name for address, name in sent} == set(map(name_key, players))
        if same_players and (game.rules, game.pace) == (rules, pace):
            return game
    return None
