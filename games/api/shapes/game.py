"""A game, as `games.play.presenters` shows it."""

from rest_framework import serializers

from accounts.api.outputs import PublicUser
from games import models
from games.api.shapes.moves import ResolvedRules, Shape, face, number, numbers
from games.bots.levels import LEVELS
from games.engine.game import VOID_REASONS
from games.engine.outcome import Effect, Verdict
from games.engine.pace import TIMEOUT_POLICIES
from games.models.game import Status, Visibility
from games.models.move import MoveStatus
from games.models.seat import OUT_REASONS
from perudo_api.common.api.responses import page_of
from perudo_api.common.api.schema import ProblemSerializer


def hands() -> serializers.ListField:
    return serializers.ListField(child=numbers(), help_text="Dice by seat. Empty for a player who is out.")


class Clock(Shape):
    turn_seconds = number()
    nudges = serializers.ListField(child=serializers.FloatField())
    on_timeout = serializers.ChoiceField(TIMEOUT_POLICIES)
    max_timeouts = number()
    bank_seconds = number()
    vacation = serializers.BooleanField()


class Player(Shape):
    seat = number()
    user = PublicUser(allow_null=True)
    bot = serializers.ChoiceField(LEVELS, allow_null=True)
    dice = number()
    timeouts = number("In a row.")
    out = serializers.ChoiceField(OUT_REASONS, allow_null=True)
    place = number(allow_null=True)
    bank_seconds = number("What was left of their reserve when their last turn ended.")
    vacation_until = serializers.DateTimeField(allow_null=True)
    substituted = serializers.BooleanField(help_text="The host has handed this seat to the stand-in.")


class StandingBid(Shape):
    seat = number()
    quantity = number()
    face = face()


class Bid(StandingBid):
    stand_in = serializers.BooleanField(help_text="The server made it for this player.")


class Round(Shape):
    number = number()
    palifico = serializers.BooleanField()
    aces_wild = serializers.BooleanField()
    to_move = serializers.IntegerField()
    deadline = serializers.DateTimeField(help_text="With the bank and every known stop of the clock counted in.")
    bids = Bid(many=True)


class Outcome(Shape):
    seat = number()
    effect = serializers.ChoiceField([effect.value for effect in Effect])
    verdict = serializers.ChoiceField([verdict.value for verdict in Verdict], allow_null=True)


class EndedRound(Shape):
    aces_wild = serializers.BooleanField()
    outcome = Outcome()
    call = serializers.ChoiceField(["dudo", "calza", "void"])
    caller = number(allow_null=True)
    stand_in = serializers.BooleanField(help_text="The server made the call for the caller.")
    bid = StandingBid(allow_null=True)
    count = number(allow_null=True)
    loser = number(allow_null=True)
    gainer = number(allow_null=True)
    hands = hands()
    counting_faces = numbers()
    palifico = serializers.BooleanField()
    bids = Bid(many=True)
    dice = numbers("By seat, afterwards.")
    void_reason = serializers.ChoiceField(list(VOID_REASONS.values()), allow_null=True)
    number = number()


class Pause(Shape):
    until = serializers.DateTimeField()
    agreed = numbers("Seats. Unless the game's status is `paused`, this is only a proposal.")


class Redeal(Shape):
    round = number("The first round that this secret deals.")
    roll_off = serializers.BooleanField(help_text="Whether it makes the roll-off too: the game had not started.")
    commitment = serializers.CharField()
    secret = serializers.CharField(allow_null=True, help_text="Null until the game is over.")


class Fairness(Shape):
    commitment = serializers.CharField()
    entropy = serializers.ListField(child=serializers.CharField())
    secret = serializers.CharField(allow_null=True, help_text="Null until the game is over.")
    redeals = Redeal(many=True, required=False, help_text="One for each restore from a backup, oldest first.")


class Span(Shape):
    face = face()
    min = number()
    max = number()


class Legal(Shape):
    bids = Span(many=True)
    dudo = serializers.BooleanField()
    calza = serializers.BooleanField()
    palifico_bids = Span(many=True, help_text="The opening bids that may declare palifico.")


class FaceOrder(Shape):
    bids = numbers()
    palifico_bids = numbers()


class You(Shape):
    face_order = FaceOrder()
    seat = number()
    hand = numbers()
    legal = Legal(help_text="All that you may do now.")


class GameSettings(Shape):
    id = serializers.CharField()
    name = serializers.CharField()
    status = serializers.ChoiceField(Status.values)
    visibility = serializers.ChoiceField(Visibility.values)
    seats = number()
    auto_start = serializers.BooleanField()
    rated = serializers.BooleanField()
    min_reliability = number()
    rules = ResolvedRules()
    clock = Clock()
    expires_at = serializers.DateTimeField(allow_null=True, help_text="When a waiting game is cancelled.")


class Game(GameSettings):
    join_code = serializers.CharField(allow_null=True, help_text="An invitation. For the players of a waiting game.")
    held_seats = number("For people who are invited, and have not answered.")
    host = number(allow_null=True)
    created_at = serializers.DateTimeField()
    started_at = serializers.DateTimeField(allow_null=True)
    finished_at = serializers.DateTimeField(allow_null=True)
    turn = number("Rises by one with every move. Send it back with yours.")
    seq = number("Of the latest event.")
    winner = number(allow_null=True)
    rematch = serializers.CharField(allow_null=True, help_text="The id of the game that a player has offered next.")
    players = Player(many=True)
    round = Round(allow_null=True)
    last_round = EndedRound(allow_null=True)
    pause = Pause(allow_null=True)
    fairness = Fairness()
    you = You(allow_null=True, help_text="Null for a spectator.")


GamePage = page_of(Game, "GamePage")


class Invitation(GameSettings):
    code = serializers.CharField()
    invited_by = PublicUser(allow_null=True)
    free_seats = number()
    commitment = serializers.CharField()


class SentInvitation(Shape):
    id = serializers.CharField()
    user = PublicUser(allow_null=True, help_text="If they were invited by name.")
    email = serializers.CharField(allow_null=True, help_text="For the inviter alone.")
    status = serializers.ChoiceField(models.Invitation.State.values)
    created_at = serializers.DateTimeField()


class MoveState(Shape):
    id = serializers.CharField()
    status = serializers.ChoiceField(MoveStatus.values)


class Receipt(MoveState):
    error = ProblemSerializer(allow_null=True, help_text="Why it was rejected.")


class QueuedMove(Shape):
    move = MoveState()


class AppliedMove(QueuedMove):
    game = Game()
