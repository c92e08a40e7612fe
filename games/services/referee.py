"""Putting what the engine decides into rows and events."""

from dataclasses import replace

from games import models
from games.engine import game as engine
from games.engine.dice import highest
from games.engine.round import Round, open_round
from games.models import StoredMove
from games.models.game import Status
from games.models.move import OWN_SOURCES, MoveStatus, Source
from games.selectors.state import RoundState
from games.selectors.views import bid_view, ended_round_view
from games.services import turns
from games.services.table import Table
from perudo_api.common.wake import wake


def start_game(table: Table) -> None:
    game = table.game
    attempts = game.cup.roll_off(len(table.seats))
    game.status, game.started_at, game.roll_off = Status.ACTIVE, table.now, [list(attempt) for attempt in attempts]
    table.emit("game_started", roll_off=game.roll_off, entropy=game.entropy)
    turns.announce_vacations(table)
    number = game.redeals[-1]["round"] if game.redeals else 1
    _deal(table, open_round(game.rules, number, [seat.dice for seat in table.seats], highest(attempts[-1])[0]))
    turns.begin_turn(table)


def apply(table: Table, move: StoredMove) -> None:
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


def deal_again(table: Table, number: int) -> None:
    """Drop the round in play, with its bids and orders, and begin it again under a new number."""
    game, dropped = table.game, table.position
    models.Round.objects.filter(game=game, number=dropped.number).delete()
    table.rounds.pop()
    palifico = dropped.palifico and game.rules.palifico == "automatic"  # A declaration goes with its bid.
    _deal(table, replace(dropped, number=number, bids=(), palifico=palifico))
    turns.begin_turn(table)


def _deal(table: Table, position: Round) -> None:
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
    table.emit("round_started", number=row.number, opener=row.opener, dice=row.dice, palifico=row.palifico)


def _add_bid(table: Table, move: StoredMove, position: Round, *, stand_in: bool) -> None:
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
    table.emit("bid_made", **bid_view(bid), palifico=position.palifico)


def _end_round(table: Table, ending: engine.Ending, *, stand_in: bool) -> None:
    row = table.round.row
    row.call, row.caller, row.stand_in, row.count = ending.call, ending.caller, stand_in, ending.count
    row.loser, row.gainer, row.void_reason = ending.loser, ending.gainer, ending.void_reason or ""
    row.dice_after = list(ending.dice)
    for hand in table.round.hand_rows.values():
        hand.orders = []
    for seat, dice in zip(table.seats, ending.dice, strict=True):
        seat.dice = dice
    table.emit("round_ended", **ended_round_view(table.round, table.game.rules))
    if out := ending.out:
        table.seats[out.seat].out, table.seats[out.seat].place = out.reason, out.place
        table.emit("player_out", seat=out.seat, reason=out.reason, place=out.place)
    if ending.next_round:
        _deal(table, ending.next_round)
    elif ending.winner is not None:
        _finish(table, ending.winner)


def _finish(table: Table, winner: int) -> None:
    game = table.game
    game.status, game.winner, game.finished_at = Status.FINISHED, winner, table.now
    turns.stop_clocks(table)
    table.seats[winner].place = 1
    table.emit("game_finished", winner=winner, secret=game.secret.hex(), turn=game.turn)
    table.add(models.Tally(game=game, due_at=table.now))
    wake("games.tally")
