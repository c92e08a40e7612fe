"""The one way through for every move, whoever makes it, with all that it sets off.

MERGED: Putting what the engine decides into rows and events.
"""

from dataclasses import replace
from datetime import datetime

from games import models
from games.engine import game as engine
from games.engine.clock import Reason
from games.engine.dice import highest
from games.engine.moves import Move, MoveType
from games.engine.orders import read_orders, triggered
from games.engine.round import Round, open_round
from games.models import Seat, StoredMove
from games.models.game import Status
from games.models.move import OWN_SOURCES, MoveStatus, Source
from games.play import turns
from games.play.presenters import bid_json, ended_round_json
from games.play.state import RoundState
from games.play.store import LockedGame
from perudo_api.common.tasks import send_task_on_commit


def new_move(table: LockedGame, seat: int, move: Move, source: Source) -> StoredMove:
    row = StoredMove(
        game_id=table.game.pk,
        seat=seat,
        source=source,
        type=move.type.value,
        quantity=move.quantity,
        face=move.face,
        palifico=move.palifico,
        received_at=table.now,
    )
    return table.add(row)


def apply_move(table: LockedGame, move: StoredMove) -> None:
    if move.source == Source.PLAYER:
        end_substitution(table, table.seats[move.seat])
    apply_one_move(table, move)
    apply_automatic_moves(table)


def apply_automatic_moves(table: LockedGame) -> None:
    """Do all that needs nobody's say. The chain of orders ends, since each bid is higher than the last."""
    while table.game.status == Status.ACTIVE:
        hands = table.round.hand_rows
        orders = {
            seat: read_orders(hand.orders) for seat, hand in hands.items() if hand.orders and _may_play(table, seat)
        }
        if not (orders and (order := triggered(table.position, orders))):
            break
        apply_one_move(table, new_move(table, *order, Source.ORDER))
    # Nobody is left to play for, so the bots concede to the one with the most dice.
    while table.game.running and all(seat.bot for seat in table.seats if seat.dice):
        weakest = min((seat for seat in reversed(table.seats) if seat.dice), key=lambda seat: seat.dice)
        apply_one_move(table, new_move(table, weakest.number, Move(MoveType.RESIGN), Source.SERVER))
    turns.pause_if_agreed(table)


def resume_game(table: LockedGame, at: datetime) -> None:
    game = table.game
    game.status, game.pause_until, game.pause_votes = Status.ACTIVE, None, []
    table.emit("game_resumed")
    turns.set_clock(table, table.clock.with_stop(Reason.PAUSE, at, at))
    turns.schedule_bots(table)
    apply_automatic_moves(table)


def end_substitution(table: LockedGame, seat: Seat) -> None:
    """Give a seat back from its substitute."""
    if seat.substituted:
        seat.substituted, seat.timeouts = False, 0
        table.emit("seat_reclaimed", seat=seat.number)
        if seat is table.mover:
            turns.restart_clock(table)


def _may_play(table: LockedGame, seat: int) -> bool:
    user = table.seats[seat].user
    return user is not None and not user.is_shut_out(table.now)


def start_game(table: LockedGame) -> None:
    game = table.game
    attempts = game.cup.roll_off(len(table.seats))
    game.status, game.started_at, game.roll_off = Status.ACTIVE, table.now, [list(attempt) for attempt in attempts]
    table.emit("game_started", roll_off=game.roll_off, entropy=game.entropy)
    turns.announce_vacations(table)
    number = game.redeals[-1]["round"] if game.redeals else 1
    _deal(table, open_round(game.rules, number, [seat.dice for seat in table.seats], highest(attempts[-1])[0]))
    turns.begin_turn(table)


def apply_one_move(table: LockedGame, move: StoredMove) -> None:
    """Play one legal move, and begin the next turn or finish the game."""
    game, seat = table.game, table.seats[move.seat]
    outcome = engine.play(table.position, table.round.hands, move.seat, move.move)
    turns.end_turn(table, move)
    move.status, move.turn = MoveStatus.APPLIED, game.turn
    game.turn += 1
    if move.source in OWN_SOURCES:
        seat.timeouts = 0
    stand_in = move.source in (Source.TIMEOUT, Source.SUBSTITUTE)
    if isinstance(outcome, Round):
        _add_bid(table, move, outcome, stand_in=stand_in)
    else:
        _end_round(table, outcome, stand_in=stand_in and outcome.caller is not None)
    if game.running:
        turns.begin_turn(table)


def deal_again(table: LockedGame, number: int) -> None:
    """Drop the round in play, with its bids and orders, and begin it again under a new number."""
    game, dropped = table.game, table.position
    models.Round.objects.filter(game=game, number=dropped.number).delete()
    table.rounds.pop()
    palifico = dropped.palifico and game.rules.palifico == "automatic"  # A declaration goes with its bid.
    _deal(table, replace(dropped, number=number, bids=(), palifico=palifico))
    turns.begin_turn(table)


def _deal(table: LockedGame, position: Round) -> None:
    game = table.game
    row = models.Round(
        game=game,
        number=position.number,
        opener=position.opener,
        dice=list(position.dice),
        palifico=position.palifico,
        palifico_due=position.palifico_due,
        palifico_spent=sorted(position.palifico_spent),
    )
    dealt = game.cup.deal(position.number, position.dice)
    hands = {seat: models.Hand(round=row, seat=seat, dice=list(hand)) for seat, hand in enumerate(dealt) if hand}
    table.watch(row, *hands.values())
    table.rounds.append(RoundState(row, hands))
    game.round_number = position.number
    table.emit(
        "round_started",
        number=row.number,
        opener=row.opener,
        dice=row.dice,
        palifico=row.palifico,
        aces_wild=position.aces_wild,
    )


def _add_bid(table: LockedGame, move: StoredMove, position: Round, *, stand_in: bool) -> None:
    state = table.round
    state.row.palifico = position.palifico
    bid = models.Bid(
        round=state.row,
        number=len(position.bids),
        seat=move.seat,
        quantity=move.quantity,
        face=move.face,
        stand_in=stand_in,
    )
    state.bids.append(table.add(bid))
    table.emit("bid_made", **bid_json(bid), palifico=position.palifico, aces_wild=position.aces_wild)


def _end_round(table: LockedGame, ending: engine.Ending, *, stand_in: bool) -> None:
    row = table.round.row
    row.call, row.caller, row.stand_in, row.count = ending.call, ending.caller, stand_in, ending.count
    row.loser, row.gainer, row.void_reason = ending.loser, ending.gainer, ending.void_reason or ""
    row.dice_after = list(ending.dice)
    for hand in table.round.hand_rows.values():
        hand.orders = []
    for seat, dice in zip(table.seats, ending.dice, strict=True):
        seat.dice = dice
    table.emit("round_ended", **ended_round_json(table.round, table.game.rules))
    if out := ending.out:
        table.seats[out.seat].out, table.seats[out.seat].place = out.reason, out.place
        table.emit("player_out", seat=out.seat, reason=out.reason, place=out.place)
    if ending.next_round:
        _deal(table, ending.next_round)
    elif ending.winner is not None:
        _finish(table, ending.winner)


def _finish(table: LockedGame, winner: int) -> None:
    game = table.game
    game.status, game.winner, game.finished_at = Status.FINISHED, winner, table.now
    turns.stop_clocks(table)
    table.seats[winner].place = 1
    table.emit("game_finished", winner=winner, secret=game.secret.hex(), turn=game.turn)
    table.add(models.PendingResult(game=game, due_at=table.now))
    send_task_on_commit("games.tally")
