from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from accounts.models import User
from games.models.game import Game

FIRST_RATING = 1000


class PlayerStats(models.Model):
    """A player's skill and statistics over their finished games. `rating` is the displayed form of `mu`."""

    user = models.OneToOneField(User, primary_key=True, on_delete=models.CASCADE, related_name="+")
    mu = models.FloatField(default=25)
    sigma = models.FloatField(default=25 / 3)
    rating = models.IntegerField(default=FIRST_RATING)
    rated_games = models.PositiveIntegerField(default=0)

    games = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)
    turns = models.PositiveIntegerField(default=0)
    turns_in_time = models.PositiveIntegerField(default=0)
    bids = models.PositiveIntegerField(default=0)
    bluffs = models.PositiveIntegerField(default=0)
    dudos = models.PositiveIntegerField(default=0)
    dudos_right = models.PositiveIntegerField(default=0)
    calzas = models.PositiveIntegerField(default=0)
    calzas_right = models.PositiveIntegerField(default=0)
    evidence = models.JSONField(default=list)  # The sum over all partners; see PairEvidence.

    class Meta:
        db_table = "games_standing"
        indexes = [models.Index(fields=["rating", "user"], condition=Q(rated_games__gt=0), name="standing_rating")]

    def __str__(self) -> str:
        return f"Rating {self.rating}"

    @property
    def reliability(self) -> int | None:
        """The percentage of turns made in time."""
        return 100 * self.turns_in_time // self.turns if self.turns else None


class RatingChange(models.Model):
    """It stores the changes in `mu` and `sigma`, so that they can be reversed if the result is annulled."""

    game = models.ForeignKey(Game, on_delete=models.CASCADE, related_name="rating_changes", db_index=False)
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="rating_changes")
    before = models.IntegerField()
    after = models.IntegerField()
    mu_step = models.FloatField()
    sigma_step = models.FloatField()
    compensates = models.BooleanField(default=False)  # It reverses this game's other entry.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "user", "compensates"], name="rating_change_once")]

    def __str__(self) -> str:
        return f"{self.before} to {self.after}"


class PendingResult(models.Model):
    """A finished game that some of the RESULT_CONSUMERS have yet to process. It is deleted when all have."""

    game = models.OneToOneField(Game, primary_key=True, on_delete=models.CASCADE, related_name="+")
    due_at = models.DateTimeField()
    consumed_by = ArrayField(models.TextField(), default=list, db_default=[])

    class Meta:
        db_table = "games_tally"

    def __str__(self) -> str:
        return f"Pending result of {self.game_id}"


def stats_of(user: User) -> PlayerStats:
    return PlayerStats.objects.filter(user=user).first() or PlayerStats(user=user)
