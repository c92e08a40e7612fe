"""The dashboard's site and its sign-in. It shows only the models registered here: no hands, orders, tokens or emails.

Staff sign in with a password and, once they have set one up, a code from an authenticator app.
"""

from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils import timezone
from django.views.decorators.csrf import csrf_protect
from unfold.forms import AuthenticationForm
from unfold.sites import UnfoldAdminSite

from accounts.models import User
from accounts.tokens import limit_password_attempts
from games import models
from games.admin import audit, games, groups, players, reports, site_pages
from games.admin.errors import with_error_pages, with_notice_of_sign_out
from games.admin.repeats import View, once
from games.admin.second_factor import code_field, has_second_factor, second_factor, verifies
from perudo_api.common.api.clients import client_network
from perudo_api.common.problems import Problem
from perudo_api.outbox.models import Notification


class SignInForm(AuthenticationForm):  # type: ignore[misc]
    code = code_field(required=False, help_text="If you have set one up.")

    def clean(self) -> Any:
        try:
            with limit_password_attempts(self.cleaned_data.get("username", ""), client_network(self.request)):
                cleaned = super().clean()
                if (staff := self.get_user()) is None:
                    raise self.get_invalid_login_error()
                if has_second_factor(staff) and not verifies(staff, cleaned.get("code", ""), confirmed=True):
                    raise forms.ValidationError("Give the current code from your authenticator.")
                return cleaned
        except Problem as problem:
            raise forms.ValidationError(problem.detail) from None


class Dashboard(UnfoldAdminSite):  # type: ignore[misc]
    login_form = SignInForm
    login_template = "dashboard/sign_in.html"
    index_template = "dashboard/front.html"

    def has_permission(self, request: HttpRequest) -> bool:
        user = request.user
        return isinstance(user, User) and user.is_staff and not user.is_banned_or_suspended(timezone.now())

    def admin_view(self, view: View, cacheable: bool = False) -> View:
        """Every page but the sign-in comes through here."""
        return with_error_pages(self, with_notice_of_sign_out(self, super().admin_view(once(view), cacheable)))

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return with_error_pages(self, csrf_protect(once(super().login)))(request, extra_context)

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Disabled: Django's page would not sign out other devices, or rate limit guesses of the old password."""
        messages.info(request, "Change your password as any player does, in the game's Settings.")
        return redirect("admin:index")

    def extra_urls(self) -> list[Any]:
        signs_of_cheating = self.get_model_admin(models.PairEvidence).changelist_view
        return [
            path("second-factor/", self.admin_view(partial(second_factor, self)), name="second_factor"),
            *site_pages.urls(self),
            path("games/pairing/", self.admin_view(signs_of_cheating)),  # The URL from the model's former name.
        ]


site = Dashboard()
site.disable_action("delete_selected")
site.register(models.ReportedPlayer, reports.ReportQueueAdmin)
site.register(models.Report, reports.ReportAdmin)
site.register(models.PairEvidence, reports.PairEvidenceAdmin)
site.register(User, players.PlayerAdmin)
site.register(models.Sanction, players.SanctionAdmin)
site.register(models.AuditEntry, audit.AuditEntryAdmin)
site.register(models.Game, games.GameAdmin)
site.register(models.Club, groups.ClubAdmin)
site.register(models.Tournament, groups.TournamentAdmin)
site.register(Notification, games.NotificationAdmin)
