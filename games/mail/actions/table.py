"""The commands of a game in play: moves, standing orders, chat and pauses."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from uuid import UUID

from django.utils import timezone

from accounts.models import User
from games.engine.moves import Move, MoveType
from games.engine.orders import Order
from games.mail.actions.outcome import CHAT_POSTED, PLAYED, Outcome, question
from games.mail.parse import commands
from games.mail.questions import one_line
from games.models import Game, ReplyAddress
from games.models.event import MAX_CHAT_LENGTH
from games.models.game import Status
from games.play import chat, moves, pauses
from games.play.arrival import ARRIVED_AT
from games.play.guards import check_move, require_playing
from games.play.locking import locked_game
from games.play.orders import orders_json, store_orders
from perudo_api.common.problems import Problem
from perudo_api.common.text import normalize

REPEAT_WINDOW = timedelta(minutes=10)  # The same request within this time is taken for a second tap on Send.


def play(address: ReplyAddress, game: Game, user: User, command: commands.Play) -> Outcome:
    resigns = commands.resigns(command)
    if address.turn is None and not resigns:
        return Outcome("no_position")
    any_turn = resigns and not moves.restored_since(game.pk, address.created_at)
    try:
        played = moves.submit_move(
            game_id=game.pk,
            player=user,
            move=command.move,
            turn=None if any_turn else address.turn or 0,
            arrived_at=ARRIVED_AT.get(),
        )
    except Problem as problem:
        return Outcome(problem.code, notes=("orders_not_stored",) if command.orders else ())
    after = played.state.game
    if resigns and user.digest_at is not None and not played.repeated:  # The result would wait for the digest.
        return Outcome("resigned")
    # Orders have no use once their round is over, which the next email shows.
    if command.orders and after.running and after.round_number == address.round_number:
        stored = store_orders(game_id=game.pk, player=user, round_number=after.round_number, orders=command.orders)
        if played.repeated or "warnings" in orders_json(stored, user):  # Only an answer shows the warnings.
            return Outcome("already_played" if played.repeated else PLAYED, notes=("orders_stored",))
    return Outcome("already_played" if played.repeated else PLAYED)


def set_orders(address: ReplyAddress, game: Game, user: User, orders: Sequence[Order]) -> Outcome:
    if address.round_number is None:
        return Outcome("no_position")
    store_orders(game_id=game.pk, player=user, round_number=address.round_number, orders=orders)
    return Outcome("orders" if orders else "no_orders")


def ask(address: ReplyAddress, game: Game, user: User, likely: commands.Command, text: str) -> Outcome:
    """Ask only about what a yes could play. Otherwise say why it could not."""
    if isinstance(likely, commands.Say) or likely == commands.Play(Move(MoveType.RESIGN)):
        return question(likely, text[: MAX_CHAT_LENGTH + 1])
    with locked_game(game.pk) as locked:
        seat = locked.require_seat(user)
        require_playing(locked, seat)
        is_move = isinstance(likely, commands.Play)
        refusal = check_move(locked, seat, likely.move, address.turn) if isinstance(likely, commands.Play) else None
    if address.turn is None:
        return Outcome("no_position")
    if refusal:
        return Outcome(refusal.code)
    return question(likely, text, asked_turn=address.turn if is_move else None, asked_round=address.round_number)


def post_chat(game_id: UUID, user: User, text: str) -> str:
    """Return CHAT_POSTED, or the note that says why not."""
    text = normalize("NFC", one_line(text))
    if not 0 < len(text) <= MAX_CHAT_LENGTH:
        return "chat_too_long" if text else "chat_empty"
    last = user.chat.filter(game=game_id, at__gt=timezone.now() - REPEAT_WINDOW).order_by("-number").first()
    try:
        if not (last and last.text == text):
            chat.post_message(game_id=game_id, player=user, text=text)
    except Problem as problem:
        return "chat_too_fast" if problem.code == "rate_limited" else "chat_muted"
    return CHAT_POSTED


def pause(game: Game, user: User, days: int | None) -> Outcome:
    """A length that ends within a day of the proposal agrees to it, since nobody can type its exact time."""
    if days is not None and not 1 <= days <= pauses.MAX_PAUSE.days:
        return Outcome("bad_pause")
    until = None if days is None else timezone.now() + timedelta(days=days)
    if until and game.pause_until and abs(until - game.pause_until) < timedelta(days=1):
        until = game.pause_until if game.pause_until > timezone.now() else until
    return _agree(game, user, until)


def answer_pause(game: Game, user: User, proposed: str, *, agree: bool) -> Outcome:
    until = datetime.fromisoformat(proposed)
    with locked_game(game.pk) as locked:  # The lock is held to the end of the reply's transaction.
        if locked.game.pause_until != until or until <= locked.now:
            return Outcome("pause_changed")
    return _agree(game, user, until) if agree else resume(locked.game, user)


def resume(game: Game, user: User) -> Outcome:
    proposed = game.pause_until and game.pause_until > timezone.now()
    try:
        pauses.end_pause(game_id=game.pk, player=user)
    except Problem as problem:
        return _pause_refused(problem)
    return Outcome("resumed" if game.status == Status.PAUSED else "pause_declined" if proposed else "not_paused")


def _agree(game: Game, user: User, until: datetime | None) -> Outcome:
    if game.running and game.ends_at:
        return Outcome("pause_unchanged", notes=("pause_with_end_date",))
    try:
        state = pauses.agree_to_pause(game_id=game.pk, player=user, until=until)
    except Problem as problem:
        return _pause_refused(problem)
    return Outcome("paused" if state.game.status == Status.PAUSED else "pause_agreed")


def _pause_refused(problem: Problem) -> Outcome:
    codes = {"forbidden": "paused_by_moderator", "not_offered": "pause_not_offered"}
    return Outcome("pause_unchanged", notes=(codes.get(problem.code, problem.code),))
