"""Records, reviews and the story of a clock."""

from rest_framework import serializers

from games.api.shapes.events import roll_off
from games.api.shapes.game import Fairness, hands
from games.api.shapes.moves import ResolvedRules, Shape, action, face, number, quantity, shape
from games.clocks.history import INTERRUPTED, OUTCOMES
from games.engine.clock import Reason
from games.engine.moves import MoveType
from games.engine.record import FORMAT


class RecordedMove(Shape):
    seat = number()
    type = serializers.ChoiceField([kind.value for kind in MoveType])
    quantity = quantity(required=False)
    face = face(required=False)
    palifico = serializers.BooleanField(required=False)
    stand_in = serializers.BooleanField(required=False)


class RecordedRound(Shape):
    number = number("Given only where it is not one more than the last: after a restore.", required=False)
    hands = hands()
    moves = RecordedMove(many=True)


class Record(Shape):
    format = serializers.ChoiceField([FORMAT])
    rules = ResolvedRules()
    players = serializers.ListField(child=serializers.CharField())
    roll_off = roll_off()
    rounds = RecordedRound(many=True)
    fairness = Fairness()


class ReviewedMove(RecordedMove):
    chance = serializers.FloatField(help_text="That it was true, given only its player's own dice.")
    blunder = serializers.BooleanField()
    better = action(allow_null=True)


class ReviewedRound(Shape):
    number = number()
    hands = hands()
    moves = ReviewedMove(many=True)


ClockStop = shape(
    "ClockStop",
    reason=serializers.ChoiceField([reason.value for reason in Reason]),
    **{"from": serializers.DateTimeField(), "until": serializers.DateTimeField()},
)


class ClockedTurn(Shape):
    turn = number()
    began_at = serializers.DateTimeField()
    turn_seconds = number()
    extra_seconds = number("Given by the host.")
    bank_seconds = number("In the bank when the turn began.")
    stops = ClockStop(many=True, help_text="When the clock stood still, or will. Stops that overlap count once.")
    nudged_at = serializers.ListField(child=serializers.DateTimeField())
    deadline = serializers.DateTimeField()
    used_seconds = number()
    ended_at = serializers.DateTimeField(allow_null=True)
    outcome = serializers.ChoiceField([*OUTCOMES.values(), INTERRUPTED], allow_null=True)
