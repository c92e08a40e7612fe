"""The default email backend, which writes each email to a file in the data folder."""

import uuid
from collections.abc import Sequence
from datetime import datetime

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend
from django.utils import timezone

_STAMP = "%Y%m%dT%H%M%S.%f"


class FolderBackend(BaseEmailBackend):
    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        folder = settings.DATA_DIR / "mail"
        folder.mkdir(mode=0o700, exist_ok=True)  # The emails contain players' dice and secret reply addresses.
        for message in email_messages:
            draft = folder / f"{timezone.now():{_STAMP}}-{uuid.uuid4().hex[:8]}.part"
            draft.write_bytes(message.message().as_bytes())
            draft.rename(draft.with_suffix(".eml"))  # Atomic, so a reader never sees a partial file.
        return len(email_messages)


def delete_before(cutoff: datetime) -> None:
    """Deletes older emails. Files whose names this backend could not have written are left alone."""
    oldest_kept = cutoff.strftime(_STAMP)
    for path in (settings.DATA_DIR / "mail").glob("????????T??????.??????-????????.*"):
        if path.name < oldest_kept:
            path.unlink(missing_ok=True)
