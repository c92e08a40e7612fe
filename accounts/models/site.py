"""What an administrator writes for the whole site. Only the audit log says which administrator it was."""

import uuid

from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from perudo_api.common.languages import LANGUAGES


def in_language(texts: dict[str, str], language: str) -> str:
    """Return the text in this language, or else in the first one that it was written in."""
    return next((texts[name] for name in (language, *LANGUAGES) if texts.get(name)), "")


class SiteInvitationQuerySet(models.QuerySet["SiteInvitation"]):
    def usable(self) -> "SiteInvitationQuerySet":
        return self.filter(revoked_at=None, expires_at__gt=timezone.now(), uses__lt=F("max_uses"))

    def to_address(self, key: str) -> "SiteInvitationQuerySet":
        return self.exclude(address_key="").filter(address_key=key)


class SiteInvitation(models.Model):
    """An invitation to make an account: one that is mailed to an address, or a link for several people."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    code = models.CharField(max_length=32, unique=True, editable=False)
    address = models.CharField(max_length=254, blank=True)
    address_key = models.TextField(blank=True)
    language = models.CharField(max_length=8, blank=True)
    email = models.UUIDField(null=True)  # The id of its email's Notification.
    label = models.CharField(max_length=60, blank=True)  # It tells an administrator's links apart.
    max_uses = models.PositiveIntegerField(default=1)
    uses = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    expires_at = models.DateTimeField(db_index=True)
    revoked_at = models.DateTimeField(null=True)

    objects = SiteInvitationQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["address_key"], condition=~Q(address_key=""), name="site_invitation_address")]
        constraints = [models.CheckConstraint(condition=Q(uses__lte=F("max_uses")), name="site_invitation_uses")]

    def __str__(self) -> str:
        return f"Invitation {self.pk}"

    @property
    def status(self) -> str:
        if self.uses >= self.max_uses:
            return "used"
        if self.revoked_at:
            return "revoked"
        return "open" if self.expires_at > timezone.now() else "expired"


class SiteText(models.Model):
    """One of the site's pages, or its banner."""

    PAGES = ("terms", "privacy", "contact")
    BANNER = "banner"

    name = models.CharField(max_length=10, primary_key=True)
    texts = models.JSONField(default=dict)  # By language.
    until = models.DateTimeField(null=True)  # When the banner stops being shown.
    updated_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class SiteNotice(models.Model):
    """A message to every account that existed when it was posted. Accounts get it in the order of their ids."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    subjects = models.JSONField()  # By language, like `texts`.
    texts = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)
    last_user = models.UUIDField(null=True)  # The id of the last account that has got it.
    last_batch_at = models.DateTimeField(null=True)
    recipients = models.PositiveIntegerField(default=0)
    finished_at = models.DateTimeField(null=True)
    stopped = models.BooleanField(default=False)

    def __str__(self) -> str:
        return in_language(self.subjects, LANGUAGES[0])
