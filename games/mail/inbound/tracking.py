"""Acting on a provider's report of what became of a mail."""

import logging
from typing import Any

from perudo_api.common.bounce_reasons import means_no_such_mailbox
from perudo_api.outbox.mailboxes import record_bounce, record_delivery
from perudo_api.outbox.models import DeliveryStatus, Notification

logger = logging.getLogger(__name__)

# The field and value with which a provider itself says that there is no such mailbox.
_NO_SUCH_MAILBOX = {
    "Postmark": ("Type", "HardBounce"),
    "Mailjet": ("error", "user unknown"),
}
# Where a provider puts the reply of the recipient's server, if Anymail does not look there.
_REPLY_FIELDS = {"Mailjet": "comment"}


def on_delivery_status(event: Any, esp_name: str, **_: Any) -> None:
    sent = Notification.objects.filter(provider_id=str(event.message_id)).exclude(provider_id="")
    if not (notification := sent.first()):
        return
    detail = f"The mail provider reports it as {event.event_type}."
    if event.event_type == "delivered":
        record_delivery(notification)
    elif event.event_type in ("bounced", "rejected", "complained"):
        record_bounce(notification, detail, hard=_stops_mail(event, esp_name))
    elif event.event_type == "failed":
        logger.warning("%s could not send notification %s. Its own log has the reason.", esp_name, notification.pk)
        sent.filter(fate=DeliveryStatus.SENT).update(fate=DeliveryStatus.FAILED, detail=detail)


def _stops_mail(event: Any, provider: str) -> bool:
    """Anymail's `bounced` also covers a full mailbox, and a provider's "hard" or "permanent" a block list."""
    fields = event.esp_event if isinstance(event.esp_event, dict) else {}
    if event.event_type == "complained":
        return fields.get("Type") != "SpamNotification"  # That one is Postmark's report of a spam filter.
    if event.reject_reason == "invalid":
        return True
    reply = event.mta_response or fields.get(_REPLY_FIELDS.get(provider, ""))
    if provider == "Mailgun":
        reply = reply or event.description  # The others' descriptions are the same for every bounce of a type.
    if reply:
        return means_no_such_mailbox(str(reply))
    return provider in _NO_SUCH_MAILBOX and _NO_SUCH_MAILBOX[provider] in fields.items()
