"""The one door by which a game leaves the server. Each view lists what may be shown; none removes from the whole."""

from dataclasses import fields
from datetime import datetime
from typing import Any

from django.utils import timezone

from accounts.models import User
from accounts.users import user_json
from games.engine.bids import Span, bid_rank, counting_faces
from games.engine.dice import commitment
from games.engine.legal import Legal
from games.engine.outcome import round_outcome
from games.engine.pace import Pace
from games.engine.rules import Rules
from games.models import Bid, Game, Seat
from games.models.game import Status
from games.play.state import GameState, RoundState
from perudo_api.common.json_types import format_time

Json = dict[str, Any]


def game_json(state: GameState, viewer: User | None) -> Json:
    game, now = state.game, timezone.now()
    seat = state.seat_of(viewer)
    last_round = state.last_round
    return settings_json(game) | {
        "join_code": game.join_code if seat and game.status == Status.WAITING else None,
        "held_seats": game.held_seats if game.status == Status.WAITING else 0,
        "host": game.host,
        "created_at": format_time(game.created_at),
        "started_at": format_time(game.started_at),
        "finished_at": format_time(game.finished_at),
        "turn": game.turn,
        "seq": game.seq,
        "winner": game.winner,
        "rematch": game.rematch and str(game.rematch),
        "players": [_player(player, now) for player in state.seats],
        "round": _round_in_play(state) if game.running else None,
        "last_round": last_round and ended_round_json(last_round, game.rules),
        "pause": _pause(game, now),
        "fairness": fairness_json(game),
        "you": seat and you_json(state, seat),
    }


def ended_round_json(state: RoundState, rules: Rules) -> Json:
    row = state.row
    if not row.call:
        raise ValueError("This round is in play, and its hands are secret.")
    standing = state.bids[-1] if state.bids else None
    aces_wild = state.position(rules).aces_wild
    outcome = round_outcome(
        call=row.call,
        caller=row.caller,
        loser=row.loser,
        void_reason=row.void_reason,
        dice_before=row.dice,
        dice_after=row.dice_after or (),
    )
    return {
        "aces_wild": aces_wild,
        "outcome": {"seat": outcome.seat, "effect": outcome.effect, "verdict": outcome.verdict},
        "number": row.number,
        "call": row.call,
        "caller": row.caller,
        "stand_in": row.stand_in,
        "bid": standing and {"seat": standing.seat, "quantity": standing.quantity, "face": standing.face},
        "count": row.count,
        "loser": row.loser,
        "gainer": row.gainer,
        "hands": [list(hand) for hand in state.hands],
        "counting_faces": list(counting_faces(standing.face, aces_wild=aces_wild))
        if standing and row.count is not None
        else [],
        "palifico": row.palifico,
        "bids": [bid_json(bid) for bid in state.bids],
        "dice": row.dice_after,
        "void_reason": row.void_reason or None,
    }


def bid_json(bid: Bid) -> Json:
    return {"seat": bid.seat, "quantity": bid.quantity, "face": bid.face, "stand_in": bid.stand_in}


def fairness_json(game: Game) -> Json:
    over = game.status == Status.FINISHED
    view: Json = {"commitment": game.commitment, "entropy": game.entropy, "secret": game.secret.hex() if over else None}
    if game.redeals:
        view["redeals"] = [
            {
                "round": redeal["round"],
                "roll_off": redeal["roll_off"],
                "commitment": commitment(bytes.fromhex(redeal["secret"])),
                "secret": redeal["secret"] if over else None,
            }
            for redeal in game.redeals
        ]
    return view


def settings_json(game: Game) -> Json:
    return {
        "id": str(game.id),
        "name": game.name,
        "status": game.status,
        "visibility": game.visibility,
        "seats": game.seat_count,
        "auto_start": game.auto_start,
        "rated": game.rated,
        "min_reliability": game.min_reliability,
        "rules": _options(game.rules),
        "clock": _options(game.pace),
        "expires_at": format_time(game.expires_at) if game.status == Status.WAITING else None,
    }


def _options(options: Rules | Pace) -> Json:
    """`asdict` would copy each value, which takes a tenth of a read."""
    return {field.name: getattr(options, field.name) for field in fields(options)}


def _player(seat: Seat, now: datetime) -> Json:
    return {
        "seat": seat.number,
        "user": user_json(seat.user),
        "bot": seat.bot or None,
        "dice": seat.dice,
        "timeouts": seat.timeouts,
        "out": seat.out or None,
        "place": seat.place,
        "bank_seconds": seat.bank_seconds,
        "vacation_until": format_time(seat.vacation_until)
        if seat.vacation_until and seat.vacation_until > now
        else None,
        "substituted": seat.substituted,
    }


def _round_in_play(state: GameState) -> Json:
    return {
        "number": state.round.row.number,
        "palifico": state.round.row.palifico,
        "aces_wild": state.position.aces_wild,
        "to_move": state.game.to_move,
        "deadline": format_time(state.game.deadline),
        "bids": [bid_json(bid) for bid in state.round.bids],
    }


def _pause(game: Game, now: datetime) -> Json | None:
    if game.pause_until and (game.status == Status.PAUSED or game.pause_until > now):
        return {"until": format_time(game.pause_until), "agreed": game.pause_votes}
    return None


def you_json(state: GameState, seat: Seat) -> Json:
    view = state.seat_view(seat) if state.game.running else None
    legal = view.legal if view and state.game.status == Status.ACTIVE else Legal()
    return {
        "seat": seat.number,
        "hand": list(view.hand) if view else [],
        "face_order": {
            "bids": _faces_by_rank(legal.bids, aces_wild=bool(view and view.round.aces_wild)),
            "palifico_bids": _faces_by_rank(legal.palifico_bids, aces_wild=False),
        },
        "legal": {
            "bids": _spans(legal.bids),
            "dudo": legal.dudo,
            "calza": legal.calza,
            "palifico_bids": _spans(legal.palifico_bids),
        },
    }


def _spans(spans: tuple[Span, ...]) -> list[Json]:
    return [{"face": span.face, "min": span.min, "max": span.max} for span in spans]


def _faces_by_rank(spans: tuple[Span, ...], *, aces_wild: bool) -> list[int]:
    return [span.face for span in sorted(spans, key=lambda span: bid_rank(span.min, span.face, aces_wild=aces_wild))]
