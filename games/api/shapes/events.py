"""Every type of event."""

from typing import Any

from drf_spectacular.utils import PolymorphicProxySerializer
from rest_framework import serializers

from accounts.api.outputs import PublicUser
from games.api.shapes.game import Bid, EndedRound, Invitation, You
from games.api.shapes.moves import Shape, number, numbers, one_of, shape
from games.bots.levels import LEVELS
from games.engine.pace import TIMEOUT_POLICIES
from games.models.seat import OUT_REASONS


def roll_off() -> serializers.ListField:
    return serializers.ListField(child=numbers(allow_null=True), help_text="Attempts, each a die by seat.")


def _moment(**options: Any) -> serializers.DateTimeField:
    return serializers.DateTimeField(**options)


class _Seated(Shape):
    seat = number()


class _Someone(_Seated):
    user = PublicUser(allow_null=True)
    bot = serializers.ChoiceField(LEVELS, allow_null=True)


_EVENTS: dict[str, tuple[type[Shape], dict[str, Any]]] = {
    "player_joined": (_Someone, {"entropy": serializers.CharField(allow_null=True)}),
    "player_left": (_Someone, {"host": number("After the seats have closed up.", allow_null=True)}),
    "seats_held": (Shape, {"held_seats": number()}),
    "game_started": (Shape, {"roll_off": roll_off(), "entropy": serializers.ListField(child=serializers.CharField())}),
    "round_started": (
        Shape,
        {
            "number": number(),
            "opener": number(),
            "dice": numbers(),
            "aces_wild": serializers.BooleanField(),
            "palifico": serializers.BooleanField(),
        },
    ),
    "bid_made": (
        Bid,
        {
            "aces_wild": serializers.BooleanField(),
            "palifico": serializers.BooleanField(help_text="Whether the round is palifico."),
        },
    ),
    "round_ended": (EndedRound, {}),
    "turn_started": (_Seated, {"turn": number(), "deadline": _moment()}),
    "deadline_changed": (Shape, {"deadline": _moment()}),
    "bank_spent": (_Seated, {"bank_seconds": number("What is left.")}),
    "vacation_changed": (_Seated, {"until": _moment(allow_null=True)}),
    "pause_agreed": (_Seated, {"until": _moment()}),
    "pause_declined": (_Seated, {}),
    "game_paused": (Shape, {"until": _moment(), "agreed": numbers("Empty if a moderator has paused it.")}),
    "game_renamed": (Shape, {}),
    "result_annulled": (Shape, {}),
    "game_resumed": (Shape, {}),
    "game_restored": (
        Shape,
        {
            "after": number("The `seq` before this one. Whatever you heard of after that is undone."),
            "backup_at": _moment(),
            "commitment": serializers.CharField(help_text="Of the new secret."),
        },
    ),
    "seat_substituted": (_Seated, {}),
    "seat_reclaimed": (_Seated, {}),
    "player_nudged": (_Seated, {"turn": number()}),
    "player_timed_out": (_Seated, {"turn": number(), "action": serializers.ChoiceField(TIMEOUT_POLICIES)}),
    "player_out": (_Seated, {"reason": serializers.ChoiceField(OUT_REASONS), "place": number()}),
    "game_finished": (Shape, {"winner": number(), "secret": serializers.CharField(), "turn": number()}),
    "rematch_offered": (Shape, {"rematch": serializers.CharField()}),
    "game_cancelled": (Shape, {"reason": serializers.ChoiceField(["expired", "abandoned", "by_host", "by_moderator"])}),
}


def _event(kind: str, base: type[Shape], members: dict[str, Any]) -> type[Shape]:
    common = {
        "game": serializers.CharField(),
        "seq": number(),
        "type": serializers.ChoiceField([kind]),
        "at": _moment(),
    }
    return shape(f"{kind.title().replace('_', '')}Event", base, **common, **members)


def _frame(kind: str, base: type[Shape] = serializers.Serializer, **members: Any) -> type[Shape]:
    return shape(f"{kind.title()}Frame", base, type=serializers.ChoiceField([kind]), **members)


_events = {kind: _event(kind, *parts) for kind, parts in _EVENTS.items()}
event = one_of("Event", _events)

ChatMessage = _frame(
    "chat",
    game=serializers.CharField(),
    number=number("Counts apart from `seq`, and may have gaps."),
    seat=number(allow_null=True),
    user=PublicUser(allow_null=True),
    text=serializers.CharField(),
    at=_moment(),
)
_OpenGame = shape("OpenGame", game=serializers.CharField(), seq=number(), chat=number("Of the latest message."))
_frames = {
    "you": _frame("you", You, game=serializers.CharField(), turn=number()),
    "chat": ChatMessage,
    "games": _frame("games", games=_OpenGame(many=True)),
    "left": _frame("left", game=serializers.CharField()),
    "invitation": _frame("invitation", invitation=Invitation()),
    "end": _frame("end", code=serializers.CharField(), detail=serializers.CharField()),
}
Frame = PolymorphicProxySerializer("Frame", {**_events, **_frames}, resource_type_field_name="type")
