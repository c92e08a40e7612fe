"""Building a game's JSON for one viewer.

Every client, email and dashboard page gets a game from here. Each function lists the fields that may be shown,
rather than removing secrets from a full copy, so that a new column is hidden until someone adds it.
"""

from collections.abc import Sequence
from dataclasses import fields
from datetime import datetime

from django.utils import timezone

from accounts.models import User
from accounts.users import user_json
from games.engine.bids import Span, bid_rank, counting_faces
from games.engine.dice import commitment
from games.engine.legal import Legal
from games.engine.outcome import Outcome, round_outcome
from games.engine.pace import Pace
from games.engine.rules import Rules
from games.models import Bid, Game, Seat
from games.models.game import Status
from games.play import responses
from games.play.state import GameState, RoundState
from perudo_api.common.json_types import Json, format_time

_OPTION_NAMES = {kind: [field.name for field in fields(kind)] for kind in (Rules, Pace)}


def game_json(state: GameState, viewer: User | None) -> responses.GameJson:
    game, now = state.game, timezone.now()
    seat, last_round = state.seat_of(viewer), state.last_round
    return {
        **settings_json(game),
        "join_code": game.join_code if seat and game.status == Status.WAITING else None,
        "held_seats": game.held_seats if game.status == Status.WAITING else 0,
        "host": game.host,
        "created_at": format_time(game.created_at),
        "started_at": format_time(game.started_at),
        "finished_at": format_time(game.finished_at),
        "ends_at": format_time(game.ends_at),
        "played_out": game.played_out,
        "turn": game.turn,
        "seq": game.seq,
        "winner": game.winner,
        "rematch": str(game.rematch) if game.rematch else None,
        "players": [_player_json(player, now) for player in state.seats],
        "round": _round_json(state) if game.running else None,
        "last_round": ended_round_json(last_round, game.rules) if last_round else None,
        "pause": _pause_json(game, now),
        "fairness": fairness_json(game),
        "you": you_json(state, seat) if seat else None,
        "chat": _chat_json(state, seat) if seat else None,
    }


def ended_round_json(state: RoundState, rules: Rules) -> responses.EndedRoundJson:
    row = state.row
    if not row.call or row.dice_after is None:
        raise ValueError("This round is in play, and its hands are secret.")
    bid, aces_wild = state.bids[-1] if state.bids else None, rules.aces_are_wild(palifico=row.palifico)
    outcome = round_outcome(row.call, row.caller, row.loser, row.void_reason, row.dice, row.dice_after)
    return {
        "number": row.number,
        "call": row.call,
        "caller": row.caller,
        "stand_in": row.stand_in,
        "bid": {"seat": bid.seat, "quantity": bid.quantity, "face": bid.face} if bid else None,
        "count": row.count,
        "loser": row.loser,
        "gainer": row.gainer,
        "outcome": outcome_json(outcome),
        "hands": [list(hand) for hand in state.hands],
        "counting_faces": list(counting_faces(bid.face, aces_wild=aces_wild)) if bid and row.count is not None else [],
        "palifico": row.palifico,
        "aces_wild": aces_wild,
        "bids": [bid_json(made) for made in state.bids],
        "dice": row.dice_after,
        "void_reason": row.void_reason or None,
    }


def outcome_json(outcome: Outcome) -> responses.OutcomeJson:
    return {"seat": outcome.seat, "effect": outcome.effect, "verdict": outcome.verdict}


def bid_json(bid: Bid) -> responses.BidJson:
    return {"seat": bid.seat, "quantity": bid.quantity, "face": bid.face, "stand_in": bid.stand_in}


def fairness_json(game: Game) -> responses.FairnessJson:
    over = game.status == Status.FINISHED
    secret = game.secret.hex() if over else None
    fairness: responses.FairnessJson = {"commitment": game.commitment, "entropy": game.entropy, "secret": secret}
    if game.redeals:
        fairness["redeals"] = [
            {
                "round": redeal["round"],
                "roll_off": redeal["roll_off"],
                "commitment": commitment(bytes.fromhex(redeal["secret"])),
                "secret": redeal["secret"] if over else None,
            }
            for redeal in game.redeals
        ]
    return fairness


def settings_json(game: Game) -> responses.GameSettingsJson:
    return {
        "id": str(game.id),
        "name": game.name,
        "status": game.status,
        "visibility": game.visibility,
        "seats": game.seat_count,
        "club": str(game.club_id) if game.club_id else None,
        "tournament": str(game.tournament_id) if game.tournament_id else None,
        "auto_start": game.auto_start,
        "rated": game.rated,
        "min_reliability": game.min_reliability,
        "rules": _options_json(game.rules),
        "clock": _options_json(game.pace),
        "expires_at": format_time(game.expires_at) if game.status == Status.WAITING else None,
        "estimate": game.estimate if game.status == Status.WAITING else None,
    }


def you_json(state: GameState, seat: Seat) -> responses.YouJson:
    view = state.seat_view(seat) if state.game.running else None
    legal = view.legal if view and state.game.status == Status.ACTIVE and not state.game.played_out else Legal()
    return {
        "seat": seat.number,
        "hand": list(view.hand) if view else [],
        "legal": {
            "bids": _spans_json(legal.bids),
            "dudo": legal.dudo,
            "calza": legal.calza,
            "palifico_bids": _spans_json(legal.palifico_bids),
        },
        "face_order": {
            "bids": _faces_by_rank(legal.bids, aces_wild=bool(view and view.round.aces_wild)),
            "palifico_bids": _faces_by_rank(legal.palifico_bids, aces_wild=False),
        },
    }


def _chat_json(state: GameState, seat: Seat) -> responses.ChatStateJson:
    read, unread = state.chat_of(seat)
    return {"latest": state.game.chat_count, "read": read, "unread": unread}


def _options_json(options: Rules | Pace) -> Json:
    """`dataclasses.asdict` deep-copies each value, which costs a tenth of the time of reading a game."""
    return {name: getattr(options, name) for name in _OPTION_NAMES[type(options)]}


def _player_json(seat: Seat, now: datetime) -> responses.PlayerJson:
    away = seat.vacation_until and seat.vacation_until > now
    return {
        "seat": seat.number,
        "user": user_json(seat.user),
        "bot": seat.bot or None,
        "dice": seat.dice,
        "timeouts": seat.timeouts,
        "out": seat.out or None,
        "place": seat.place,
        "bank_seconds": seat.bank_seconds,
        "vacation_until": format_time(seat.vacation_until) if away else None,
        "substituted": seat.substituted,
    }


def _round_json(state: GameState) -> responses.RoundJson:
    game, row = state.game, state.round.row
    assert game.to_move is not None
    assert game.deadline
    return {
        "number": row.number,
        "palifico": row.palifico,
        "aces_wild": game.rules.aces_are_wild(palifico=row.palifico),
        "to_move": game.to_move,
        "deadline": format_time(game.deadline),
        "bids": [bid_json(bid) for bid in state.round.bids],
    }


def _pause_json(game: Game, now: datetime) -> responses.PauseJson | None:
    if game.pause_until and (game.status == Status.PAUSED or game.pause_until > now):
        return {"until": format_time(game.pause_until), "agreed": game.pause_votes}
    return None


def _spans_json(spans: Sequence[Span]) -> list[responses.SpanJson]:
    return [{"face": span.face, "min": span.min, "max": span.max} for span in spans]


def _faces_by_rank(spans: Sequence[Span], *, aces_wild: bool) -> list[int]:
    return [span.face for span in sorted(spans, key=lambda span: bid_rank(span.min, span.face, aces_wild=aces_wild))]
