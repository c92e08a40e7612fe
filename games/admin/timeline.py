"""A game for a moderator's eyes. It is made from a spectator's view and the record, so it can hold no secret."""

from typing import Any

from games.models import Game, Round
from games.play.presenters import ended_round_json, game_json
from games.play.state import load_rounds, load_states
from perudo_api.common.database.transactions import snapshot

ROUNDS_SHOWN = 100


def timeline(game: Game) -> dict[str, Any]:
    with snapshot():
        [state] = load_states([Game.objects.get(pk=game.pk)])
        ended = load_rounds(list(Round.objects.filter(game=game).exclude(call="").order_by("-number")[:ROUNDS_SHOWN]))
    view = game_json(state, None)
    names = [
        p["user"]["username"] if p["user"] else f"{p['bot']} bot" if p["bot"] else "(deleted)" for p in view["players"]
    ]

    def named(round_: dict[str, Any]) -> dict[str, Any]:
        who = {
            role: names[round_[role]]
            for role in ("caller", "loser", "gainer", "to_move")
            if round_.get(role) is not None
        }
        bids = [bid | {"name": names[bid["seat"]]} for bid in round_["bids"]]
        return (
            round_
            | who
            | {"bids": bids, "hands": [(names[s], hand) for s, hand in enumerate(round_.get("hands", ())) if hand]}
        )

    return {
        "game": view,
        "deadline": state.game.deadline,
        "players": [player | {"name": name} for player, name in zip(view["players"], names, strict=True)],
        "in_play": view["round"] and named(view["round"]),
        "rounds": [named(ended_round_json(round_, game.rules)) for round_ in ended],
    }
