"""Profiles, matchmaking, an export, and the options of a new game."""

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from accounts.api.outputs import Account, PublicUser
from games.api.shapes.game import Clock, Game
from games.api.shapes.history import Record
from games.api.shapes.moves import Orders, ResolvedRules, Shape, number, shape
from games.engine.pace import SPEEDS
from games.players.profiles import STATISTICS


class Profile(Shape):
    user = PublicUser()
    created_at = serializers.DateTimeField()
    rating = number()
    rated_games = number()
    provisional = serializers.BooleanField(help_text="The rating rests on only a few games.")
    reliability = number("The percentage of turns made in time.", allow_null=True)
    statistics = shape("Statistics", **{name: number() for name in STATISTICS})()


class PastGame(Shape):
    game = Game()
    place = number()
    rating = shape("RatingChange", before=number(), after=number())(allow_null=True)


class Search(Shape):
    speed = serializers.ChoiceField(list(SPEEDS))
    seats = number()
    rated = serializers.BooleanField()
    expires_at = serializers.DateTimeField()


class Matchmaking(Shape):
    status = serializers.ChoiceField(["none", "waiting", "matched", "expired"])
    search = Search(allow_null=True)
    game = serializers.CharField(allow_null=True)


def _rows() -> serializers.ListField:
    return serializers.ListField(child=serializers.DictField())


class Export(Shape):
    account = Account()
    profile = Profile()
    preferences = serializers.DictField()
    games = shape("ExportedGame", game=Game(), record=Record(allow_null=True), orders=Orders())(many=True)
    rating_changes = _rows()
    chat = _rows()
    invitations_sent = _rows()
    reports = _rows()
    sanctions = _rows()
    devices = _rows()
    endpoints = _rows()
    notifications = _rows()
    blocks = PublicUser(many=True)


@extend_schema_field({"type": ["boolean", "integer", "string"]})
class _Value(serializers.JSONField):
    pass


class Range(Shape):
    min = number()
    max = number()


class RuleOption(Shape):
    name = serializers.CharField()
    meaning = serializers.CharField()
    values = serializers.ListField(child=_Value())


class Options(Shape):
    presets = serializers.DictField(child=ResolvedRules())
    options = RuleOption(many=True)
    seats = Range()
    bots = serializers.ListField(child=serializers.CharField())
    clock = Clock(help_text="The defaults.")
    turn_seconds = Range()
    on_timeout = serializers.ListField(child=serializers.CharField())
    speeds = serializers.DictField(child=number(), help_text="The `turn_seconds` of each speed in matchmaking.")
