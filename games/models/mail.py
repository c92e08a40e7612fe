from django.db import models
from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from games.models.game import Game
from games.models.seat import Invitation


class ReplyAddress(models.Model):
    """The Reply-To address of one email. It names a player, often with a game and a position. Only a hash is stored."""

    digest = models.CharField(max_length=64, primary_key=True, editable=False)
    game = models.ForeignKey(Game, null=True, on_delete=models.CASCADE, related_name="+")
    user = models.ForeignKey(User, null=True, on_delete=models.CASCADE, related_name="+")
    invitation = models.ForeignKey(Invitation, null=True, on_delete=models.CASCADE, related_name="+")
    # Set if the mail went to an address that had no account and no invitation to a game, or that `user` asks to add.
    recipient = models.CharField(max_length=254, blank=True, db_default="")
    context = models.JSONField(null=True)  # A `games.mail.reply_addresses.ReplyContext`.
    last_chat = models.PositiveIntegerField(null=True)  # The number of the last chat message in the mail, once sent.
    turn = models.PositiveIntegerField(null=True)  # Null if the mail showed no position.
    round_number = models.PositiveIntegerField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["created_at"], condition=~Q(recipient=""), name="reply_address_unproven")]
        constraints = [
            models.CheckConstraint(
                condition=Q(user__isnull=False) | Q(invitation__isnull=False) | ~Q(recipient=""),
                name="reply_address_has_a_recipient",
            )
        ]

    def __str__(self) -> str:
        return f"Reply address for turn {self.turn} of {self.game_id}"


class InboundMail(models.Model):
    """A reply that was received. Its text is kept only while it has yet to be acted on."""

    key = models.CharField(max_length=64, primary_key=True, editable=False)  # The same message has the same key.
    # Null for mail to the public address.
    reply_address = models.ForeignKey(ReplyAddress, null=True, on_delete=models.CASCADE, related_name="+")
    game_number = models.PositiveSmallIntegerField(null=True)  # Which part of a reply to a list of games this is.
    received_at = models.DateTimeField(default=timezone.now)
    outcome = models.CharField(max_length=30, blank=True)
    raw = models.BinaryField(default=b"")
    due_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="inbound_mail_due"),
            models.Index(fields=["received_at"], name="inbound_mail_age"),
        ]

    def __str__(self) -> str:
        return f"Mail received at {self.received_at}"


class MailboxFolder(models.Model):
    """How far a folder of the site's mailbox has been read."""

    key = models.CharField(max_length=64, primary_key=True, editable=False)  # A hash of the account and the name.
    uid_validity = models.BigIntegerField()  # The UIDs mean nothing once the server reports another value.
    last_uid = models.BigIntegerField()
    failed_uids = models.JSONField(default=list)  # Earlier mails that could not be stored, and are tried again.

    def __str__(self) -> str:
        return f"Folder read up to {self.last_uid}"
