"""Applying a move to a locked game, and storing what the engine decides as rows and events.

Every move goes through `apply_move`, whether it comes from HTTP, mail, a bot, a timeout or a moderator.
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
from games.play import events, turns
from games.play.presenters import bid_json, ended_round_json
from games.play.state import RoundState
from games.play.store import LockedGame
from perudo_api.common.database.reading import new_row


def new_move(locked: LockedGame, seat: int, move: Move, source: Source) -> StoredMove:
    row = new_row(
        StoredMove,
        game_id=locked.game.pk,
        seat=seat,
        source=source,
        type=move.type.value,
        quantity=move.quantity,
        face=move.face,
        palifico=move.palifico,
        received_at=locked.now,
    )
    return locked.add(row)


def apply_move(locked: LockedGame, move: StoredMove) -> None:
    if move.source == Source.PLAYER:
        end_substitution(locked, locked.seats[move.seat])
    apply_one_move(locked, move)
    apply_automatic_moves(locked)


def apply_automatic_moves(locked: LockedGame) -> None:
    """Play the standing orders that now match, and whatever else needs no player."""
    if locked.game.status == Status.ACTIVE:
        _apply_standing_orders(locked)
    # When only bots are left, all but the one with the most dice resign, which ends the game.
    while locked.game.running and all(seat.bot for seat in locked.seats if seat.dice):
        weakest = min((seat for seat in reversed(locked.seats) if seat.dice), key=lambda seat: seat.dice)
        apply_one_move(locked, new_move(locked, weakest.number, Move(MoveType.RESIGN), Source.SERVER))
    turns.pause_if_agreed(locked)


def _apply_standing_orders(locked: LockedGame) -> None:
    """Each order plays once at most, and all are cleared when the round ends, so there are 240 moves at most."""
    current = locked.round
    hands = current.hand_rows.items()
    orders = {seat: read_orders(hand.orders) for seat, hand in hands if hand.orders and _may_play(locked, seat)}
    while orders and not current.row.call and (order := triggered(locked.position, orders)):
        apply_one_move(locked, new_move(locked, *order, Source.ORDER))


def resume_game(locked: LockedGame, at: datetime) -> None:
    game = locked.game
    game.status, game.pause_until, game.pause_votes = Status.ACTIVE, None, []
    locked.add_event(events.GameResumed())
    turns.set_clock(locked, locked.clock.with_stop(Reason.PAUSE, at, at))
    turns.schedule_bots(locked)
    apply_automatic_moves(locked)


def begin_substitution(locked: LockedGame, seat: Seat) -> None:
    """Hand a seat to the stand-in. It has no say in a pause, so one that waited only for this player begins."""
    if not seat.substituted:
        seat.substituted = True
        locked.add_event(events.SeatSubstituted(seat=seat.number))
        turns.schedule_bots(locked)
        turns.pause_if_agreed(locked)


def end_substitution(locked: LockedGame, seat: Seat) -> None:
    """Return a seat from the stand-in to its player."""
    if seat.substituted:
        seat.substituted, seat.timeouts = False, 0
        locked.add_event(events.SeatReclaimed(seat=seat.number))
        if seat is locked.mover:
            turns.restart_clock(locked)


def _may_play(locked: LockedGame, seat: int) -> bool:
    user = locked.seats[seat].user
    return user is not None and not user.is_banned_or_suspended(locked.now)


def start_game(locked: LockedGame) -> None:
    game = locked.game
    attempts = game.cup.roll_off(len(locked.seats))
    game.status, game.started_at, game.roll_off = Status.ACTIVE, locked.now, [list(attempt) for attempt in attempts]
    locked.add_event(events.GameStarted(roll_off=game.roll_off, entropy=game.entropy))
    turns.set_end_date(locked, outages=())
    turns.announce_vacations(locked)
    number = game.redeals[-1]["round"] if game.redeals else 1
    _deal(locked, open_round(game.rules, number, [seat.dice for seat in locked.seats], highest(attempts[-1])[0]))
    turns.begin_turn(locked)


def apply_one_move(locked: LockedGame, move: StoredMove) -> None:
    """Play one legal move and no standing orders. Then begin the next turn, or finish the game."""
    game, seat = locked.game, locked.seats[move.seat]
    outcome = engine.play(locked.position, locked.round.hands, move.seat, move.move)
    turns.end_turn(locked, move)
    move.status, move.turn = MoveStatus.APPLIED, game.turn
    game.turn += 1
    if move.source in OWN_SOURCES:
        seat.timeouts = 0
    stand_in = move.source in (Source.TIMEOUT, Source.SUBSTITUTE, Source.PLAY_OUT)
    if isinstance(outcome, Round):
        _add_bid(locked, move, outcome, stand_in=stand_in)
    else:
        _end_round(locked, outcome, stand_in=stand_in and outcome.caller is not None)
    if game.running:
        turns.begin_turn(locked)


def deal_again(locked: LockedGame, number: int) -> None:
    """Drop the round in play, with its bids and orders, and begin it again under a new number."""
    game, dropped = locked.game, locked.position
    models.Round.objects.filter(game=game, number=dropped.number).delete()
    locked.rounds.pop()
    palifico = dropped.palifico and game.rules.palifico == "automatic"  # A declaration is dropped with its bid.
    _deal(locked, replace(dropped, number=number, bids=(), palifico=palifico))
    turns.begin_turn(locked)


def _deal(locked: LockedGame, position: Round) -> None:
    game = locked.game
    row = new_row(
        models.Round,
        game=game,
        number=position.number,
        opener=position.opener,
        dice=list(position.dice),
        palifico=position.palifico,
        palifico_due=position.palifico_due,
        palifico_spent=sorted(position.palifico_spent),
    )
    dealt = game.cup.deal(position.number, position.dice)
    hands = {
        seat: new_row(models.Hand, round=row, seat=seat, dice=list(hand)) for seat, hand in enumerate(dealt) if hand
    }
    locked.track(row, *hands.values())
    locked.rounds.append(RoundState(row, hands))
    game.round_number = position.number
    locked.add_event(
        events.RoundStarted(
            number=row.number, opener=row.opener, dice=row.dice, palifico=row.palifico, aces_wild=position.aces_wild
        )
    )


def _add_bid(locked: LockedGame, move: StoredMove, position: Round, *, stand_in: bool) -> None:
    state = locked.round
    state.row.palifico = position.palifico
    bid = new_row(
        models.Bid,
        round=state.row,
        number=len(position.bids),
        seat=move.seat,
        quantity=move.quantity,
        face=move.face,
        stand_in=stand_in,
    )
    state.bids.append(locked.add(bid))
    locked.add_event(events.BidMade(**bid_json(bid), palifico=position.palifico, aces_wild=position.aces_wild))


def _end_round(locked: LockedGame, ending: engine.Ending, *, stand_in: bool) -> None:
    row = locked.round.row
    row.call, row.caller, row.stand_in, row.count = ending.call, ending.caller, stand_in, ending.count
    row.loser, row.gainer, row.void_reason = ending.loser, ending.gainer, ending.void_reason or ""
    row.dice_after = list(ending.dice)
    for hand in locked.round.hand_rows.values():
        hand.orders = []
    for seat, dice in zip(locked.seats, ending.dice, strict=True):
        seat.dice = dice
    locked.add_event(events.RoundEnded(round=ended_round_json(locked.round, locked.game.rules)))
    if out := ending.out:
        locked.seats[out.seat].out, locked.seats[out.seat].place = out.reason, out.place
        locked.add_event(events.PlayerOut(seat=out.seat, reason=out.reason, place=out.place))
    if ending.next_round:
        _deal(locked, ending.next_round)
    elif ending.winner is not None:
        _finish(locked, ending.winner)


def _finish(locked: LockedGame, winner: int) -> None:
    game = locked.game
    game.status, game.winner, game.finished_at = Status.FINISHED, winner, locked.now
    turns.stop_clocks(locked)
    locked.seats[winner].place = 1
    locked.add_event(events.GameFinished(winner=winner, secret=game.secret.hex(), turn=game.turn))
    locked.add(models.PendingResult(game=game, due_at=locked.now))
