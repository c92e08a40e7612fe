"""Making every form safe to send twice, as a double click or a retry does.

Django masks the CSRF token anew each time that it renders a page. So two POSTs with the same body come from the same
copy of a form, with the same entries, and no form needs a field of its own for this.
"""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

import orjson
from django.conf import settings
from django.contrib import auth, messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.models import IdempotencyKey, User
from perudo_api.common.database.transactions import advisory_lock

View = Callable[..., HttpResponse]

# After this, a sign-in needs a new code, and a download is a new export.
DOUBLE_CLICK = timedelta(seconds=30)


def once(view: View) -> View:
    """Answer a repeat as the first was answered. A form that was refused has changed nothing, and may be sent again."""

    @wraps(view)
    def wrapper(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if "csrfmiddlewaretoken" not in request.POST:
            return view(request, *args, **kwargs)
        key = _key_of(request)
        with transaction.atomic():
            advisory_lock(key)  # A repeat waits here until the first has committed.
            first = _first(request, key)
            if first and first.location:
                return _redirect_again(request, first)
            response = view(request, *args, **kwargs)
            if first:  # A download is not stored. It is made again, without a second entry in the audit log.
                transaction.set_rollback(True)
            elif response.has_header("Location") or response.has_header("Content-Disposition"):
                _store(request, key, response)
            return response

    return wrapper


def _key_of(request: HttpRequest) -> str:
    """It is keyed, since the body may hold a password."""
    sent = orjson.dumps([request.get_full_path(), list(request.POST.lists())])
    return salted_hmac("dashboard form", sent, algorithm="sha256").hexdigest()


def _first(request: HttpRequest, key: str) -> IdempotencyKey | None:
    stored = IdempotencyKey.objects.filter(key=key)
    recent = stored.filter(created_at__gt=timezone.now() - DOUBLE_CLICK)
    if isinstance(request.user, User):
        return (recent | stored.exclude(location="")).filter(user=request.user).first()
    return recent.first()


def _store(request: HttpRequest, key: str, response: HttpResponse) -> None:
    if not isinstance(request.user, User):
        return
    said = [(message.level, str(message)) for message in messages.get_messages(request)]
    _say(request, said)
    answer = {"status": response.status_code, "location": response.get("Location", ""), "body": orjson.dumps(said)}
    stored = {**answer, "fingerprint": key, "created_at": timezone.now()}
    IdempotencyKey.objects.update_or_create(user=request.user, key=key, defaults=stored)


def _redirect_again(request: HttpRequest, first: IdempotencyKey) -> HttpResponse:
    """The browser has dropped the first response, with its cookies, so the session and the messages are set again."""
    if not request.user.is_authenticated:
        auth.login(request, first.user, settings.AUTHENTICATION_BACKENDS[0])
    _say(request, orjson.loads(first.body))
    return HttpResponseRedirect(first.location)


def _say(request: HttpRequest, said: list[tuple[int, str]]) -> None:
    """Replace the waiting messages. Reading them is what clears them."""
    list(messages.get_messages(request))
    for level, text in said:
        messages.add_message(request, level, text)
