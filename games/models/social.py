from django.db import models
from django.db.models import Q

from accounts.models import User
from games.models.game import Game

MAX_CHAT_LENGTH = 500


class ChatMessage(models.Model):
    """`number` is assigned under the game's lock. It is separate from `seq`, so that spectators see no sign of chat."""

    game = models.ForeignKey(Game, on_delete=models.CASCADE, related_name="chat", db_index=False)
    number = models.PositiveIntegerField()
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="chat")
    text = models.CharField(max_length=MAX_CHAT_LENGTH)
    at = models.DateTimeField()
    hidden = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "number"], name="chat_message_once")]

    def __str__(self) -> str:
        return f"Message {self.number} of {self.game_id}"


class Search(models.Model):
    """A player's place in the matchmaking queue, and then the game that was found."""

    user = models.OneToOneField(User, primary_key=True, on_delete=models.CASCADE, related_name="+")
    speed = models.CharField(max_length=10)
    seats = models.PositiveSmallIntegerField()
    rated = models.BooleanField()
    rating = models.IntegerField()
    created_at = models.DateTimeField()
    expires_at = models.DateTimeField()
    game = models.ForeignKey(Game, null=True, on_delete=models.CASCADE, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["expires_at"], condition=Q(game=None), name="search_waiting")]

    def __str__(self) -> str:
        return f"Search for a {self.speed} game"
