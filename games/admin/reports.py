"""The admin pages for the report queue, which is grouped by reported player, and for signs of cheating."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import Count, Max, Min, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html

from accounts.models import User
from games.admin.base import ReadOnlyAdmin, named_filter, player_link, staff_of
from games.admin.forms import ResolutionForm
from games.admin.timeline import timeline
from games.models import PairEvidence, Report, ReportedPlayer
from games.moderation import reports
from perudo_api.common.problems import Problem

GIFTS_TO_FLAG = 3  # Rated two-player games that one partner gave up at once.
SHARING, TRADING = Q(flagged=True), Q(gifts__gte=GIFTS_TO_FLAG)  # Sharing hands, and trading wins.


def queue(staff: User) -> Any:
    waiting = reports.visible_to(staff).filter(resolved_at=None)
    figures = {"open_reports": Count("reports"), "oldest": Min("reports__created_at")}
    players: QuerySet[Any] = ReportedPlayer.objects.filter(reports__in=waiting)
    return players.annotate(**figures, claimed_by=Max("reports__moderator__username")).order_by("oldest")


class ReportQueueAdmin(ReadOnlyAdmin):
    list_display = ("username", "open_reports", "oldest", "claimed_by")
    list_display_links = ("username",)
    actions = []
    page_template = "dashboard/case.html"

    def get_queryset(self, request: HttpRequest) -> Any:
        return queue(staff_of(request))

    def page_view(self, request: HttpRequest, key: str) -> HttpResponse:
        staff, player = staff_of(request), self.row(request, key)
        if "claim" in request.POST:
            try:
                reports.claim(staff=staff, player=player)
            except Problem as problem:
                messages.error(request, problem.detail)
            return redirect(".")
        form = ResolutionForm(player, request.POST if request.method == "POST" else None)
        if self.submit(request, form, lambda **fields: reports.resolve(staff=staff, player=player, **fields)):
            messages.success(request, f"The reports about {player} are resolved.")
            return redirect("..")
        case = reports.case_of(staff, player).select_related("reporter", "game", "message")
        shown = list(case.prefetch_related("lines__user"))
        return self.show(
            request,
            self.page_template,
            player,
            reports=shown,
            mine=any(report.moderator_id == staff.pk for report in shown),
            unclaimed=any(report.moderator_id != staff.pk for report in shown),
            form=form,
            timelines=[timeline(game) for game in dict.fromkeys(report.game for report in shown) if game],
            sanctions=player.sanctions.order_by("-created_at")[:50],
        )

    def open_reports(self, player: Any) -> Any:
        return player.open_reports

    def oldest(self, player: Any) -> Any:
        return player.oldest

    def claimed_by(self, player: Any) -> Any:
        return player.claimed_by


class ReportAdmin(ReadOnlyAdmin):
    list_display = ("created_at", "about", "reason", "text", "reporter", "moderator", "result")
    list_filter = ("reason",)
    search_fields = ("subject__username",)
    exported = ("created_at", "subject__username", "reason", "text", "reporter__username", "outcome")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Report]:
        visible = reports.visible_to(staff_of(request))
        return visible.select_related("subject", "reporter", "moderator").order_by("-created_at")

    def about(self, report: Report) -> str:
        return player_link(report.subject)

    def result(self, report: Report) -> str:
        url = reverse("admin:games_reportedplayer_change", args=[report.subject_id])
        return report.outcome or format_html('<a class="dashboard-link" href="{}">Open</a>', url)


class PairEvidenceAdmin(ReadOnlyAdmin):
    list_display = ("player", "with_partner", "games", "shared_hands", "gifts")
    list_filter = (named_filter("signal", shared_hands=lambda: SHARING, traded_wins=lambda: TRADING),)
    search_fields = ("user__username", "partner__username")
    exported = ("user__username", "partner__username", "games", "calls", "right", "expected", "score", "gifts")

    def get_queryset(self, request: HttpRequest) -> QuerySet[PairEvidence]:
        staff = staff_of(request)
        suspect = PairEvidence.objects.filter(SHARING | TRADING).exclude(Q(user=staff) | Q(partner=staff))
        return suspect.select_related("user", "partner").order_by("-score", "-gifts")

    def player(self, pair: PairEvidence) -> str:
        return player_link(pair.user)

    def with_partner(self, pair: PairEvidence) -> str:
        return player_link(pair.partner)

    @admin.display(ordering="score")
    def shared_hands(self, pair: PairEvidence) -> str:
        """Show the score, and not the share of right calls, which is seldom above the expected even for a cheat."""
        if not pair.flagged:
            return "No sign"
        return f"Their calls follow the partner's dice: score {pair.score:.1f}, over {pair.calls} calls"
