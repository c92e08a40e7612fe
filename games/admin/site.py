"""The dashboard's site. It shows only the models registered here, so no hands, orders, tokens or emails."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils import timezone
from unfold.sites import UnfoldAdminSite

from accounts.models import User
from games import models
from games.admin import games, login, players, reports
from perudo_api.outbox.models import Notification


class Dashboard(UnfoldAdminSite):  # type: ignore[misc]
    login_form = login.SignInForm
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
            path("second-factor/", self.admin_view(partial(login.second_factor, self)), name="second_factor"),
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
