"""The pages behind the links in mails. Scanners open every link, so a GET only asks, and a POST acts.

The token in the path is all the authority there is. No cookie is read, so there is no request to forge.
"""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.cache import never_cache
from rest_framework.exceptions import ValidationError

from accounts import links, notifications
from accounts.api.inputs import NewPassword
from accounts.models import User
from perudo_api.common.languages import LANGUAGES, Words
from perudo_api.common.problems import Problem
from perudo_api.outbox.models import Mailbox


@never_cache
def verify(request: HttpRequest, token: str) -> HttpResponse:
    try:
        user = links.user_of_link(token, "verify")
        if request.method != "POST":
            return page(request, user, "verify.title", "verify.ask", button="verify.button")
        links.verify(token=token)
    except Problem as problem:
        return (
            dead_link(request)
            if problem.code == "invalid"
            else page(request, user, "verify.title", "verify.taken", 409)
        )
    return page(request, user, "verify.done_title", "verify.done", to="/", link="link.games")


@never_cache
def reset(request: HttpRequest, token: str) -> HttpResponse:
    form: dict[str, Any] = {"button": "reset.save", "password": "reset.label"}
    try:
        user = links.user_of_link(token, "reset")
        if request.method != "POST":
            return page(request, user, "reset.title", "reset.ask", **form)
        links.reset_password(token=token, password=NewPassword().run_validation(request.POST.get("password", "")))
    except ValidationError:
        return page(request, user, "reset.title", "reset.ask", 400, error="reset.weak", **form)
    except Problem:
        return dead_link(request)
    return page(request, user, "reset.done_title", "reset.done", to="/signin", link="signin.title")


@never_cache
def sign_in(request: HttpRequest, token: str) -> HttpResponse:
    """It is the web client or an app that signs in with this link, so opening it does not use it up."""
    try:
        user = links.user_of_link(token, "signin")
    except Problem:
        return dead_link(request)
    return page(
        request, user, "signin.title", "signin.ask", to=f"/signin#{token}", link="signin.here", note="signin.app"
    )


@never_cache
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    """A mail program's one-click POST (RFC 8058) comes here too."""
    if not (mailbox := Mailbox.objects.filter(unsubscribe_token=token).first()):
        return dead_link(request)
    user = User.objects.owner_of(mailbox.key)
    if request.method != "POST":
        ask = "unsubscribe.ask" if user else "unsubscribe.ask_stranger"
        return page(request, user, "unsubscribe.link", ask, button="unsubscribe.button")
    notifications.set_subscribed(mailbox=mailbox, subscribed="undo" in request.POST)
    if "undo" in request.POST:
        return page(request, user, "unsubscribe.undone_title", "unsubscribe.undone")
    return page(
        request, user, "unsubscribe.done_title", "unsubscribe.done", button="unsubscribe.undo", undo="unsubscribe.undo"
    )


def dead_link(request: HttpRequest) -> HttpResponse:
    return page(request, None, "link.title", "link.dead", 404, to="/signin", link="link.again")


def page(
    request: HttpRequest, user: User | None, title: str, text: str, status: int = 200, *, to: str = "", **keys: str
) -> HttpResponse:
    """`to` is the screen of the web client to which `link` leads on."""
    asked = request.headers.get("Accept-Language", "")[:2].lower()
    say = Words("accounts", user.language if user else asked if asked in LANGUAGES else LANGUAGES[0])
    names = {"name": user.username, "address": user.email} if user else {}
    context = {slot: say(key, **names) for slot, key in (keys | {"title": title, "text": text}).items()}
    response = render(
        request, "accounts/page.html", context | names | {"language": say.language, "to": to}, status=status
    )
    response["Content-Security-Policy"] = (
        "default-src 'none'; style-src 'unsafe-inline'; img-src 'self'; form-action 'self'"
    )
    return response


urlpatterns = [
    path("verify/<slug:token>", verify),
    path("reset/<slug:token>", reset),
    path("signin/<slug:token>", sign_in),
    path("unsubscribe/<slug:token>", unsubscribe),
]
