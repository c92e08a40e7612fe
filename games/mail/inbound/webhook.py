"""A mail provider's webhooks, through Anymail: inbound replies, and the delivery status of what we sent."""

import logging
import re
from functools import cache
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.http import HttpRequest, HttpResponse
from django.urls import Resolver404, resolve

from games.mail.inbound.anymail_memory import leave_raw_mail_unparsed, raw_mail, read_form
from games.mail.inbound.receive import receive
from perudo_api.common import problems
from perudo_api.common.api.errors import problem_response
from perudo_api.outbox.mailboxes import record_bounce
from perudo_api.outbox.models import DeliveryStatus, Notification
from perudo_api.outbox.provider import is_mail_provider

logger = logging.getLogger(__name__)


def provider_webhook(request: HttpRequest, provider: str, hook: str) -> HttpResponse:
    """With no secret set, Anymail would accept any request. This view then refuses every request instead."""
    if not is_mail_provider(request.headers.get("Authorization", "")):
        refusal = problem_response(problems.unauthenticated("Give PERUDO_MAIL_WEBHOOK_SECRET as basic authentication."))
        refusal["WWW-Authenticate"] = 'Basic realm="mail"'  # Some providers send credentials only when challenged.
        return refusal
    _connect_signals()
    read_form(request)
    try:
        response: HttpResponse = resolve(f"/{provider}/{hook}/", "anymail.urls").func(request)
    except Resolver404:
        return problem_response(problems.not_found("Anymail has no such webhook."))
    except problems.Problem as problem:
        return problem_response(problem)
    except ImproperlyConfigured as error:
        logger.error("The webhook of %s is not set up: %s", provider, error)
        detail = "This webhook is not set up. See the log."
        return problem_response(problems.Problem(503, "unavailable", detail, retry_after=600))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        # Anymail and `email` raise these on malformed input.
        logger.warning("A call of %s's webhook could not be read: %s", provider, type(error).__name__)
        return problem_response(problems.invalid_field("body", "It cannot be read as this provider's."))
    return response


@cache
def _connect_signals() -> None:
    signals = import_module("anymail.signals")  # Imported late: Anymail is large, and most servers never need it.
    leave_raw_mail_unparsed()
    signals.inbound.connect(_on_inbound)
    signals.tracking.connect(_on_delivery_status)


def _on_inbound(event: Any, **_: Any) -> None:
    message = event.message
    raw = raw_mail(message)
    if len(raw) > settings.MAX_MAIL_BYTES:
        raise problems.too_large(settings.MAX_MAIL_BYTES)
    recipients = re.findall(r"[^\s,<>]+", message.envelope_recipient or "")
    receive(raw, recipients, null_sender=message.envelope_sender == "<>")


def _on_delivery_status(event: Any, **_: Any) -> None:
    sent = Notification.objects.filter(provider_id=str(event.message_id)).exclude(provider_id="")
    if event.event_type == "delivered":
        sent.filter(fate=DeliveryStatus.SENT).update(fate=DeliveryStatus.DELIVERED)
    elif event.event_type in ("bounced", "rejected", "complained") and (notification := sent.first()):
        hard = event.event_type == "complained" or event.reject_reason in ("bounced", "invalid")
        record_bounce(notification, f"The mail provider reports it as {event.event_type}.", hard=hard)
