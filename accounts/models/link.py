from django.db import models

from accounts.models.user import User


class MailedLink(models.Model):
    """A link that proves its holder reads the mail of `address_key`. Only a hash of its token is stored."""

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="links")
    purpose = models.CharField(max_length=10)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    address_key = models.TextField()
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Link to {self.purpose}"
