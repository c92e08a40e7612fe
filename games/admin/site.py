"""The dashboard's site. Only what is registered here can be seen: no hand, order, token or mail is."""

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
from games.admin import games, players, reports, signing_in
from perudo_api.outbox.models import Notification


class Dashboard(UnfoldAdminSite):  # type: ignore[misc]
    login_form = signing_in.SignInForm
    login_template = "dashboard/sign_in.html"
    index_template = "dashboard/front.html"

    def has_permission(self, request: HttpRequest) -> bool:
        user = request.user
        return isinstance(user, User) and user.is_staff and not user.is_shut_out(timezone.now())

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Django's page would leave the other devices signed in, and let the old password be guessed without limit."""
        messages.info(request, "Change your password as any player does: by a reset, or with POST /api/v1/me/password.")
        return redirect("admin:index")

    def extra_urls(self) -> list[Any]:
        return [path("second-factor/", self.admin_view(partial(signing_in.second_factor, self)), name="second_factor")]


site = Dashboard()
site.disable_action("delete_selected")
site.register(models.ReportedPlayer, reports.QueueDesk)
site.register(models.Report, reports.ReportDesk)
site.register(models.Pairing, reports.SignalDesk)
site.register(User, players.PlayerDesk)
site.register(models.Sanction, players.SanctionDesk)
site.register(models.AuditEntry, players.AuditDesk)
site.register(models.Game, games.GameDesk)
site.register(Notification, games.OutboxDesk)
