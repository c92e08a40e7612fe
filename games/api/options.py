"""The choices of a new game, as data for a client's form."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Annotated, TypedDict

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.views import OpenView
from games.bots.levels import LEVELS
from games.engine import pace
from games.engine.rules import CHOICES, MAX_DICE, MAX_PLAYERS, MIN_PLAYERS, PRESETS
from games.play.responses import ClockJson, RulesJson
from perudo_api.common.api.schema import schema_of

_MEANINGS = {
    "dice": "Dice in a full hand",
    "aces_wild": "Aces count as any face",
    "open_with_aces": "Wild aces may open a round",
    "face_may_drop": "A higher quantity may have a lower face",
    "palifico": "The special round (Calzon) of a player who falls to one die",
    "palifico_face_change": "Who may change the face in that round",
    "palifico_heads_up": "Calzon with two players left",
    "calza_by": "Who may call a bid exact (Jonti)",
    "calza_in_palifico": "Jonti in a Calzon round",
    "calza_heads_up": "Jonti with two players left",
    "dudo_by": "Who may doubt a bid (Doodoo)",
}


class RangeJson(TypedDict):
    min: int
    max: int


class RuleOptionJson(TypedDict):
    name: str
    meaning: str
    values: list[bool | int | str]


class OptionsJson(TypedDict):
    presets: dict[str, RulesJson]
    options: list[RuleOptionJson]
    seats: RangeJson
    bots: list[str]
    clock: Annotated[ClockJson, "The defaults."]
    turn_seconds: RangeJson
    on_timeout: list[str]
    speeds: Annotated[dict[str, int], "The `turn_seconds` of each speed in matchmaking."]


class OptionsView(OpenView):
    @extend_schema("get_rules", responses=schema_of(OptionsJson), tags=["games"])
    def get(self, request: Request) -> Response:
        """Get the presets, every rule option with its values, and the ranges of the other settings."""
        options: OptionsJson = {
            "presets": {name: asdict(rules) for name, rules in PRESETS.items()},
            "options": [_option(name, default) for name, default in asdict(PRESETS["standard"]).items()],
            "seats": {"min": MIN_PLAYERS, "max": MAX_PLAYERS},
            "bots": list(LEVELS),
            "clock": asdict(pace.Pace()),
            "turn_seconds": {"min": pace.MIN_TURN_SECONDS, "max": pace.MAX_TURN_SECONDS},
            "on_timeout": list(pace.TIMEOUT_POLICIES),
            "speeds": pace.SPEEDS,
        }
        return Response(options)


def _option(name: str, default: object) -> RuleOptionJson:
    values: Iterable[bool | int | str] = (
        [False, True] if isinstance(default, bool) else CHOICES.get(name, range(1, MAX_DICE + 1))
    )
    return {"name": name, "meaning": _MEANINGS[name], "values": list(values)}
