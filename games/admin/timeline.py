"""A game's history, for moderators. It is built from what a spectator can see, so it cannot leak a secret."""

from collections.abc import Mapping
from typing import Any

from games.engine.outcome import Effect
from games.models import Game, Round
from games.play.presenters import ended_round_json, game_json
from games.play.reading import up_to_date
from games.play.state import load_rounds, load_states
from games.players.ratings import annulled_among
from perudo_api.common.database.transactions import snapshot

ROUNDS_SHOWN = 100
_EFFECTS = {
    Effect.LOST_DIE: "lost a die",
    Effect.LOST_LAST_DIE: "lost their last die",
    Effect.REGAINED_DIE: "was exactly right, and regained a die",
    Effect.KEPT_FULL_HAND: "was exactly right, but already had a full hand",
    Effect.LEFT_GAME: "is out of the game",
}


def game_title(game: Game) -> str:
    return game.name or f"Game {game.pk.hex[:6]}"


def timeline(game: Game) -> dict[str, Any]:
    with snapshot():
        [state] = load_states([Game.objects.get(pk=game.pk)])
        ended = load_rounds(list(Round.objects.filter(game=game).exclude(call="").order_by("-number")[:ROUNDS_SHOWN]))
    state = up_to_date(state)
    view = game_json(state, None)
    names = [
        p["user"]["username"] if p["user"] else f"{p['bot']} bot" if p["bot"] else "(deleted)" for p in view["players"]
    ]

    # The rounds in which the last bots concede are not played.
    played = [round_ for round_ in ended if any(round_.row.dice[seat.number] for seat in state.seats if not seat.bot)]

    def with_names(round_: Mapping[str, Any]) -> dict[str, Any]:
        players = {role: names[round_[role]] for role in ("caller", "to_move") if round_.get(role) is not None}
        return {**round_, **players, "bids": [bid | {"name": names[bid["seat"]]} for bid in round_["bids"]]}

    def with_result(round_: Mapping[str, Any]) -> dict[str, Any]:
        outcome = round_["outcome"]
        return with_names(round_) | {
            "result": f"{names[outcome['seat']]} {_EFFECTS[outcome['effect']]}",
            "hands": [(name, hand) for name, hand in zip(names, round_["hands"], strict=True) if hand],
        }

    return {
        "game": view,
        "title": game_title(game),
        "annulled": bool(annulled_among([state.game])),
        "deadline": state.game.deadline,
        "players": [player | {"name": name} for player, name in zip(view["players"], names, strict=True)],
        "in_play": view["round"] and with_names(view["round"]),
        "rounds": [with_result(ended_round_json(round_, game.rules)) for round_ in played],
    }
