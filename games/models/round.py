from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from games.engine.dice import FACES
from games.engine.game import VOID_REASONS
from games.engine.rules import MAX_DICE, MAX_PLAYERS
from games.models.game import Game


class Round(models.Model):
    """`call` is empty while it is in play. Players are named by seat number."""

    game = models.ForeignKey(Game, on_delete=models.CASCADE, related_name="rounds", db_index=False)
    number = models.PositiveIntegerField()
    opener = models.PositiveSmallIntegerField()
    dice = ArrayField(models.PositiveSmallIntegerField())
    palifico = models.BooleanField()
    palifico_due = models.BooleanField()
    palifico_spent = ArrayField(models.PositiveSmallIntegerField())

    call = models.CharField(max_length=5, blank=True)
    caller = models.PositiveSmallIntegerField(null=True)
    stand_in = models.BooleanField(default=False)  # The server made the call on the caller's behalf.
    count = models.PositiveSmallIntegerField(null=True)
    loser = models.PositiveSmallIntegerField(null=True)
    gainer = models.PositiveSmallIntegerField(null=True)
    void_reason = models.CharField(max_length=10, blank=True)
    dice_after = ArrayField(models.PositiveSmallIntegerField(), null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["game", "number"], name="round_once"),
            models.UniqueConstraint(fields=["game"], condition=Q(call=""), name="round_one_in_play"),
            models.CheckConstraint(condition=Q(palifico=False) | Q(palifico_due=True), name="round_palifico_is_due"),
            models.CheckConstraint(
                condition=Q(call="", caller=None, count=None, loser=None, gainer=None, void_reason="", dice_after=None)
                | Q(caller__isnull=False, count__isnull=False, void_reason="", dice_after__isnull=False)
                & (
                    Q(call__in=["dudo", "calza"], loser__isnull=False, gainer=None)
                    | Q(call="calza", loser=None, gainer__isnull=False)
                )
                | Q(call="void", caller=None, count=None, loser__isnull=False, gainer=None, dice_after__isnull=False)
                & Q(void_reason__in=sorted(VOID_REASONS.values())),
                name="round_ending_is_whole",
            ),
        ]

    def __str__(self) -> str:
        return f"Round {self.number} of {self.game_id}"


class Hand(models.Model):
    """All that is private to one seat in one round. The dice are shown when it ends; the orders never are."""

    round = models.ForeignKey(Round, on_delete=models.CASCADE, related_name="hands", db_index=False)
    seat = models.PositiveSmallIntegerField()
    dice = ArrayField(models.PositiveSmallIntegerField())
    orders = models.JSONField(default=list)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["round", "seat"], name="hand_once"),
            models.CheckConstraint(
                condition=Q(dice__contained_by=list(FACES), dice__len__range=(1, MAX_DICE)), name="hand_of_real_dice"
            ),
        ]

    def __str__(self) -> str:
        return f"Hand of seat {self.seat}"


class Bid(models.Model):
    round = models.ForeignKey(Round, on_delete=models.CASCADE, related_name="bids", db_index=False)
    number = models.PositiveSmallIntegerField()
    seat = models.PositiveSmallIntegerField()
    quantity = models.PositiveSmallIntegerField()
    face = models.PositiveSmallIntegerField()
    stand_in = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["round", "number"], name="bid_once"),
            models.CheckConstraint(
                condition=Q(face__range=(FACES[0], FACES[-1]), quantity__range=(1, MAX_PLAYERS * MAX_DICE)),
                name="bid_of_real_dice",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.quantity}×{self.face}"
