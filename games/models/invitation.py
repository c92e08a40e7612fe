import uuid

from django.db import models
from django.db.models import Q

from accounts.models import User
from games.models.game import Game


class Invitation(models.Model):
    """A seat held for one person, named by `address` or else by `user`."""

    class State(models.TextChoices):
        PENDING = "pending"
        ACCEPTED = "accepted"
        DECLINED = "declined"
        WITHDRAWN = "withdrawn"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    game = models.ForeignKey(Game, on_delete=models.CASCADE, related_name="invitations")
    inviter = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")
    code = models.CharField(max_length=32, editable=False)
    # With an address, `user` is whoever has it or has accepted. The inviter is never shown that.
    user = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="invitations")
    address = models.CharField(max_length=254, blank=True)
    address_key = models.TextField(blank=True)
    language = models.CharField(max_length=8)
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    created_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["address_key"], condition=Q(state="pending"), name="invitation_address")]
        constraints = [models.UniqueConstraint(fields=["code"], name="invitation_code")]

    def __str__(self) -> str:
        return f"Invitation to {self.game_id}"

    def admits(self, user: User) -> bool:
        """An invitation to an address can be used once, by whoever has its code."""
        if self.state == self.State.WITHDRAWN:
            return False
        return self.user_id == user.pk or (bool(self.address) and self.state != self.State.ACCEPTED)
