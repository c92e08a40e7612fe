from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from accounts.models.user import User


class Block(models.Model):
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="blocks", db_index=False)
    blocked = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "blocked"], name="block_once"),
            models.CheckConstraint(condition=~Q(user=F("blocked")), name="block_of_another"),
        ]

    def __str__(self) -> str:
        return f"Block {self.pk}"
