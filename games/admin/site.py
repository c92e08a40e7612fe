"""The dashboard's site and its sign-in. It shows only the models registered here: no hands, orders, tokens or emails.

Staff sign in with a password and, once they have set one up, a code from an authenticator app.
"""

from base64 import b32encode
from functools import partial
from typing import Any

import segno
from django import forms
from django.contrib import messages
from django.contrib.admin import AdminSite
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils import timezone
from django_otp.plugins.otp_totp.models import TOTPDevice
from unfold.forms import AuthenticationForm
from unfold.sites import UnfoldAdminSite
from unfold.widgets import UnfoldAdminTextInputWidget

from accounts.models import User
from accounts.tokens import limit_password_attempts
from games import models
from games.admin import games, players, reports
from games.admin.base import staff_of
from games.moderation.permissions import audit
from perudo_api.common.api.clients import client_network
from perudo_api.common.problems import Problem
from perudo_api.outbox.models import Notification


def _code_field(**options: Any) -> forms.CharField:
    widget = UnfoldAdminTextInputWidget({"autocomplete": "one-time-code", "inputmode": "numeric"})
    return forms.CharField(label="Code from your authenticator", max_length=20, widget=widget, **options)


def _verifies(staff: User, code: str, *, confirmed: bool) -> bool:
    """Check the code with the device's row locked, so that concurrent requests cannot use one code twice."""
    with transaction.atomic():
        device = TOTPDevice.objects.select_for_update().filter(user=staff, confirmed=confirmed).first()
        return bool(device and device.verify_token("".join(code.split())))


class SignInForm(AuthenticationForm):  # type: ignore[misc]
    code = _code_field(required=False, help_text="If you have set one up.")

    def clean(self) -> Any:
        try:
            with limit_password_attempts(self.cleaned_data.get("username", ""), client_network(self.request)):
                cleaned = super().clean()
                if (staff := self.get_user()) is None:
                    raise self.get_invalid_login_error()
                needs_code = TOTPDevice.objects.filter(user=staff, confirmed=True).exists()
                if needs_code and not _verifies(staff, cleaned.get("code", ""), confirmed=True):
                    raise forms.ValidationError("Give the current code from your authenticator.")
                return cleaned
        except Problem as problem:
            raise forms.ValidationError(problem.detail) from None


class _ConfirmationForm(forms.Form):
    code = _code_field()


def second_factor(site: AdminSite, request: HttpRequest) -> HttpResponse:
    """The page that sets up TOTP. It shows the secret key only until the device is confirmed."""
    staff = staff_of(request)
    device = TOTPDevice.objects.filter(user=staff).first() or TOTPDevice.objects.create(user=staff, confirmed=False)
    context: dict[str, Any] = site.each_context(request) | {"title": "Second factor"}
    if not device.confirmed:
        form = _ConfirmationForm(request.POST or None)
        if form.is_valid():
            if _verifies(staff, form.cleaned_data["code"], confirmed=False):
                with transaction.atomic():
                    TOTPDevice.objects.filter(pk=device.pk).update(confirmed=True)
                    audit(staff, "second_factor", staff, "Set up by its owner.", {"on": False}, {"on": True})
                messages.success(request, "From now on, signing in takes a code.")
                return redirect(".")
            form.add_error("code", "That is not the current code.")
        picture = segno.make(device.config_url).svg_data_uri(scale=4, light="#fff")
        context |= {"form": form, "key": b32encode(device.bin_key).decode(), "picture": picture}
    return render(request, "dashboard/second_factor.html", context)


class Dashboard(UnfoldAdminSite):  # type: ignore[misc]
    login_form = SignInForm
    login_template = "dashboard/sign_in.html"
    index_template = "dashboard/front.html"

    def has_permission(self, request: HttpRequest) -> bool:
        user = request.user
        return isinstance(user, User) and user.is_staff and not user.is_banned_or_suspended(timezone.now())

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Disabled: Django's page would not sign out other devices, or rate limit guesses of the old password."""
        messages.info(request, "Change your password as any player does: by a reset, or with POST /api/v1/me/password.")
        return redirect("admin:index")

    def extra_urls(self) -> list[Any]:
        signs_of_cheating = self.get_model_admin(models.PairEvidence).changelist_view
        return [
            path("second-factor/", self.admin_view(partial(second_factor, self)), name="second_factor"),
            path("games/pairing/", self.admin_view(signs_of_cheating)),  # The URL from the model's former name.
        ]


site = Dashboard()
site.disable_action("delete_selected")
site.register(models.ReportedPlayer, reports.ReportQueueAdmin)
site.register(models.Report, reports.ReportAdmin)
site.register(models.PairEvidence, reports.PairEvidenceAdmin)
site.register(User, players.PlayerAdmin)
site.register(models.Sanction, players.SanctionAdmin)
site.register(models.AuditEntry, players.AuditEntryAdmin)
site.register(models.Game, games.GameAdmin)
site.register(Notification, games.NotificationAdmin)
