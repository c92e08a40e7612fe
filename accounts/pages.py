"""The pages that emails link to. Mail scanners open every link, so only a POST changes anything.

The token in the path is the only credential. No cookie is read, so these views need no CSRF protection.
"""

from functools import partial
from typing import TYPE_CHECKING

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils import translation
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from rest_framework.exceptions import ValidationError

from accounts import address_changes, links, notifications
from accounts.api.inputs import NewPassword
from accounts.models import User
from perudo_api.common.languages import accepted_language
from perudo_api.common.problems import Problem
from perudo_api.outbox.models import Mailbox

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


@never_cache
def verify(request: HttpRequest, token: str) -> HttpResponse:
    title = _("Confirm your address")
    try:
        user = links.user_of_link(token, "verify")
        if request.method != "POST":
            text = _("Is {name} your account? If so, mail about its games will go to {address}.")
            return render_page(request, user, title, text, button=_("Confirm my address"))
        links.verify(token=token)
    except Problem as problem:
        if problem.code == "invalid":
            return dead_link(request)
        text = _("Another account already has {address}. To get into that one, reset its password.")
        return render_page(request, user, title, text, 409)
    text = _("When it is your turn, we will write to {address}.")
    return render_page(request, user, _("Address confirmed"), text, to="/", link=_("Go to my games"))


@never_cache
def reset(request: HttpRequest, token: str) -> HttpResponse:
    form = partial(
        render_page,
        title=_("Set a new password"),
        text=_("This is for the account {name}. All its devices will be signed out."),
        password=_("New password"),
        button=_("Save password"),
    )
    try:
        user = links.user_of_link(token, "reset")
        if request.method != "POST":
            return form(request, user)
        links.reset_password(token=token, password=NewPassword().run_validation(request.POST.get("password", "")))
    except ValidationError:
        error = _("Choose a password of 8 characters or more, and not a common one.")
        return form(request, user, status=400, error=error)
    except Problem:
        return dead_link(request)
    text = _("You can now sign in as {name}.")
    return render_page(request, user, _("Password saved"), text, to="/signin", link=_("Sign in"))


@never_cache
def change_address(request: HttpRequest, token: str) -> HttpResponse:
    try:
        link = links.find_link(token, "address")
        if request.method != "POST":
            text = _("Whoever reads the mail of {address} will be able to sign in as {name}. Is that your address?")
            title, button = _("Change your address"), _("Change my address")
            return render_page(request, link.user, title, text, address=link.new_address, button=button)
        user = address_changes.change_by_link(token=token)
    except Problem:
        return dead_link(request)
    text = _("The address of {name} is now {address}. Mail about games goes there once it is confirmed.")
    return render_page(request, user, _("Your address was changed"), text, to="/", link=_("Go to my games"))


@never_cache
def sign_in(request: HttpRequest, token: str) -> HttpResponse:
    """Opening this page does not consume the token. The web client or an app does that when it signs in."""
    try:
        user = links.user_of_link(token, "signin")
    except Problem:
        return dead_link(request)
    text, link = _("This link signs one device in as {name}."), _("Sign in on this device")
    note = _("If an app asked for it, copy the address of this page into that app.")
    return render_page(request, user, _("Sign in"), text, to=f"/signin#{token}", link=link, note=note)


@never_cache
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    """This also handles a mail client's one-click POST (RFC 8058)."""
    if not (mailbox := Mailbox.objects.filter(unsubscribe_token=token).first()):
        return dead_link(request)
    user = User.objects.owner_of(mailbox.key)
    if request.method != "POST":
        if user:
            text = _("We will no longer write to {address} about games. Your games go on, and so do their clocks.")
        else:
            text = _("We will send no more invitations to this address.")
        return render_page(request, user, _("Stop these mails"), text, button=_("Stop the mails"))
    try:
        notifications.set_subscribed(mailbox=mailbox, subscribed="undo" in request.POST)
    except User.DoesNotExist:
        return dead_link(request)
    if "undo" in request.POST:
        return render_page(request, user, _("Mail is on"), _("We will write to you about games again."))
    text, undo = _("We will not write to you about games."), _("Turn mail back on")
    return render_page(request, user, _("Mail is off"), text, button=undo, undo=undo)


@never_cache
def unsubscribe_from_notices(request: HttpRequest, token: str) -> HttpResponse:
    """Whoever is tired of notices to all must not lose their turn mails with them."""
    mailbox = Mailbox.objects.filter(unsubscribe_token=token).first()
    if not (mailbox and (user := User.objects.owner_of(mailbox.key))):
        return dead_link(request)
    off = _("We will not mail you notices to everyone. Mail about your games is not affected.")
    if request.method != "POST":
        return render_page(request, user, _("Stop these mails"), off, button=_("Stop the mails"))
    wanted = "undo" in request.POST
    try:
        notifications.change_preferences(user=user, changes={notifications.SITE_KIND: {"mail": wanted}})
    except User.DoesNotExist:
        return dead_link(request)
    if wanted:
        return render_page(request, user, _("Notices are on"), _("We will mail you notices to everyone again."))
    undo = _("Turn notices back on")
    return render_page(request, user, _("Notices are off"), off, button=undo, undo=undo)


def dead_link(request: HttpRequest) -> HttpResponse:
    title, text = _("This link does not work"), _("It is incomplete, already used, or too old. Ask for a new one.")
    return render_page(request, None, title, text, 404, to="/signin", link=_("Sign in, or ask for a link"))


def render_page(
    request: HttpRequest,
    user: User | None,
    title: "StrOrPromise",
    text: "StrOrPromise",
    status: int = 200,
    *,
    to: str = "",
    address: str = "",
    **sentences: "StrOrPromise",
) -> HttpResponse:
    """Render lazily translated sentences in the user's language, or in the browser's if there is no user.

    `sentences` fill the template's optional parts. `to` is the path in the web client that `link` points to.
    """
    language = user.language if user else accepted_language(request.headers.get("Accept-Language", ""))
    names = {"name": user.username, "address": address or user.email} if user else {}
    sentences |= {"title": title, "text": text}
    with translation.override(language):
        context = {part: sentence.format(**names) for part, sentence in sentences.items()}
    response = render(request, "accounts/page.html", context | {"language": language, "to": to}, status=status)
    response["Content-Security-Policy"] = (
        "default-src 'none'; style-src 'unsafe-inline'; img-src 'self'; form-action 'self'"
    )
    return response


urlpatterns = [
    path("verify/<slug:token>", verify),
    path("reset/<slug:token>", reset),
    path("address/<slug:token>", change_address),
    path("signin/<slug:token>", sign_in),
    path("unsubscribe/<slug:token>", unsubscribe),
    path("unsubscribe/<slug:token>/notices", unsubscribe_from_notices),
]
