"""Codes from an authenticator app (TOTP): checking one, and the page that sets up or replaces the app."""

from base64 import b32encode
from typing import Any

import segno
from django import forms
from django.contrib import messages
from django.contrib.admin import AdminSite
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django_otp.plugins.otp_totp.models import TOTPDevice
from unfold.widgets import UnfoldAdminTextInputWidget

from accounts.models import User
from games.admin.base import staff_of
from games.moderation.permissions import audit

_WRONG = "That is not the current code, or it has been used. Try the next one."


def code_field(label: str = "Code from your authenticator", **options: Any) -> forms.CharField:
    widget = UnfoldAdminTextInputWidget({"autocomplete": "one-time-code", "inputmode": "numeric"})
    return forms.CharField(label=label, max_length=20, widget=widget, **options)


def has_second_factor(staff: User) -> bool:
    return bool(TOTPDevice.objects.filter(user=staff, confirmed=True).exists())


def verifies(staff: User, code: str, *, confirmed: bool) -> bool:
    """Check the code with the device's row locked, so that concurrent requests cannot use one code twice."""
    with transaction.atomic():
        device = TOTPDevice.objects.select_for_update().filter(user=staff, confirmed=confirmed).first()
        return bool(device and device.verify_token("".join(code.split())))


class _SetUpForm(forms.Form):
    code = code_field()


class _MoveForm(forms.Form):
    old_code = code_field("Code from your old authenticator")
    code = code_field("Code from your new authenticator")


def second_factor(site: AdminSite, request: HttpRequest) -> HttpResponse:
    """A key is shown only until it is confirmed. Replacing one takes a code from it, so a stolen session cannot."""
    staff = staff_of(request)
    moving = has_second_factor(staff)
    context: dict[str, Any] = site.each_context(request) | {"title": "Second factor", "moving": moving}
    if not moving or "move" in request.GET:
        device = TOTPDevice.objects.filter(user=staff, confirmed=False).first()
        device = device or TOTPDevice.objects.create(user=staff, confirmed=False)
        form = (_MoveForm if moving else _SetUpForm)(request.POST or None)
        if form.is_valid() and _confirm(staff, device, form, moving=moving):
            messages.success(request, "From now on, signing in takes a code from this authenticator.")
            return redirect("admin:second_factor")
        picture = segno.make(device.config_url).svg_data_uri(scale=4, light="#fff")
        context |= {"form": form, "key": b32encode(device.bin_key).decode(), "picture": picture}
    elif request.POST:
        messages.warning(request, "Nothing was changed: you have set up a second factor since you opened that page.")
    return render(request, "dashboard/second_factor.html", context)


@transaction.atomic
def _confirm(staff: User, device: TOTPDevice, form: forms.Form, *, moving: bool) -> bool:
    new = TOTPDevice.objects.filter(pk=device.pk)
    if not verifies(staff, form.cleaned_data["code"], confirmed=False):
        form.add_error("code", _WRONG)
    elif moving and not verifies(staff, form.cleaned_data["old_code"], confirmed=True):
        form.add_error("old_code", _WRONG)
        new.update(last_t=device.last_t)  # The new code was right, and can be sent again.
    else:
        TOTPDevice.objects.filter(user=staff).exclude(pk=device.pk).delete()
        new.update(confirmed=True)
        reason = "Moved by its owner." if moving else "Set up by its owner."
        audit(staff, "second_factor", staff, reason, {"on": moving}, {"on": True})
    return not form.errors
