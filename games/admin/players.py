"""Players, their sanctions and appeals, and the audit log."""

from typing import Any

from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone

from accounts.models import User
from games.admin import forms
from games.admin.base import AdminAction, ReadOnlyAdmin, named_filter, player_link, staff_of
from games.admin.evidence import evidence_of, history_of
from games.admin.second_factor import has_second_factor
from games.admin.timeline import game_title
from games.models import Game, Program, Sanction, Tournament
from games.models.stats import stats_of
from games.moderation import activity, programs, reports, sanctions
from games.moderation.permissions import has_power_over, reset_second_factor, set_moderator

OPEN_APPEALS = Q(appealed_at__isnull=False, appeal_answer="", lifted_at=None)


def _by_administrator(player: User, actor: User) -> bool:
    return actor.is_superuser and has_power_over(actor, player)


def _may_remove_description(player: User, actor: User) -> bool:
    program = Program.objects.filter(user=player).exclude(description="").first()
    return program is not None and has_power_over(actor, program.owner)


class PlayerAdmin(ReadOnlyAdmin):
    list_display = ("username", "kind", "standing", "created_at")
    list_display_links = ("username",)
    list_filter = (
        "kind",
        named_filter(
            "who",
            seen_today=activity.seen_today,
            banned=lambda: Q(banned=True),
            staff=lambda: Q(is_staff=True),
            serial_stallers=activity.serial_stallers,
        ),
    )
    search_fields = ("username",)
    searched_players = ("pk",)
    ordering = ("-created_at",)
    exported = ("id", "username", "kind", "banned", "created_at")
    page_template = "dashboard/player.html"
    page_actions = {
        "sanction": AdminAction(
            "Impose a sanction",
            "It takes effect at once, and the player is told. A ban takes them out of their games for good.",
            lambda actor, player, **fields: sanctions.impose(staff=actor, player=player, **fields),
            forms.SanctionForm,
            lambda player, actor: has_power_over(actor, player),
        ),
        "remove-description": AdminAction(
            "Remove the description",
            "The program's owner is told, and can write another unless they are muted.",
            lambda actor, player, reason: programs.remove_description(staff=actor, player=player, reason=reason),
            offered=_may_remove_description,
        ),
        "promote": AdminAction(
            "Make a moderator",
            "They can then sign in here.",
            lambda actor, player, reason: set_moderator(staff=actor, player=player, moderator=True, reason=reason),
            offered=lambda player, actor: _by_administrator(player, actor) and not player.is_staff,
        ),
        "demote": AdminAction(
            "End their moderating",
            "They lose this dashboard at once.",
            lambda actor, player, reason: set_moderator(staff=actor, player=player, moderator=False, reason=reason),
            offered=lambda player, actor: _by_administrator(player, actor) and player.is_staff,
        ),
        "reset-code": AdminAction(
            "Reset their second factor",
            "They can then sign in with their password alone.",
            lambda actor, player, reason: reset_second_factor(staff=actor, player=player, reason=reason),
            offered=lambda player, actor: _by_administrator(player, actor) and has_second_factor(player),
        ),
    }

    def page_context(self, request: HttpRequest, row: User) -> dict[str, Any]:
        about_them = reports.visible_to(staff_of(request)).filter(subject=row)
        games = Game.objects.filter(seats__user=row).defer("secret").order_by("-created_at")[:10]
        tournaments = Tournament.objects.filter(Q(organiser=row) | Q(pk__in=row.entries.values("tournament")))
        return {
            "memberships": row.memberships.select_related("club").order_by("-created_at")[:100],
            "tournaments": tournaments.order_by("-created_at")[:20],
            "programs": Program.objects.filter(Q(user=row) | Q(owner=row)).select_related("user", "owner")[:100],
            "state": self.standing(row),
            "record": stats_of(row),
            "sanctions": history_of(row.sanctions.all()),
            "open_reports": about_them.filter(resolved_at=None).count(),
            "resolved": about_them.exclude(resolved_at=None).order_by("-resolved_at")[:50],
            "games": [(game, game_title(game)) for game in games],
        }

    def standing(self, player: User) -> str:
        now = timezone.now()
        marks = {
            "administrator" if player.is_superuser else "moderator": player.is_staff,
            "banned" if player.banned else "suspended": player.is_banned_or_suspended(now),
            "muted": player.is_muted(now),
        }
        return ", ".join(mark for mark, holds in marks.items() if holds) or "in good standing"


class SanctionAdmin(ReadOnlyAdmin):
    list_display = ("kind", "player", "reason", "state", "appeal_state", "until", "moderator", "created_at")
    list_display_links = ("kind",)
    list_select_related = ("user", "moderator")
    list_filter = ("kind", named_filter("appeal", open=lambda: OPEN_APPEALS))
    search_fields = ("reason",)
    searched_players = ("user",)
    ordering = ("-created_at",)
    exported = ("created_at", "user__username", "kind", "reason", "until", "lifted_at", "appeal", "appeal_answer")
    page_template = "dashboard/sanction.html"
    page_actions = {
        "lift": AdminAction(
            "Lift the sanction",
            "This grants an open appeal too. Games that a ban has cost the player stay lost.",
            lambda actor, row, reason: sanctions.lift(staff=actor, sanction_id=row.pk, reason=reason),
            offered=lambda row, actor: not row.lifted_at and has_power_over(actor, row.user),
        ),
        "deny": AdminAction(
            "Turn the appeal down",
            "The player is sent your reason, and cannot appeal again.",
            lambda actor, row, reason: sanctions.deny_appeal(staff=actor, sanction_id=row.pk, reason=reason),
            offered=lambda row, actor: row.appeal_state == "open" and has_power_over(actor, row.user),
        ),
    }

    def page_context(self, request: HttpRequest, row: Sanction) -> dict[str, Any]:
        about_them = reports.visible_to(staff_of(request)).filter(subject=row.user)
        others = about_them.exclude(resolved_at=None).exclude(pk__in=row.report_ids)
        return evidence_of(about_them.filter(pk__in=row.report_ids).order_by("created_at")) | {
            "resolved": others.order_by("-resolved_at")[:50],
            "sanctions": history_of(row.user.sanctions.exclude(pk=row.pk)),
            "acknowledgement": history_of(Sanction.objects.filter(pk=row.pk))[0][1],
            "shut_out": row.user.is_banned_or_suspended(timezone.now()),
        }

    def player(self, sanction: Sanction) -> str:
        return player_link(sanction.user)
