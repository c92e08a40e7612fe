"""The admin pages for games and for the outbox."""

import re
from collections.abc import Callable
from contextlib import nullcontext, suppress
from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.db.models import F, Prefetch, Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from accounts.models import User
from games.admin import forms
from games.admin.base import AdminAction, ReadOnlyAdmin, in_words, named_filter
from games.admin.search import after_in_link, ids_in, players_matching
from games.admin.timeline import game_title, timeline
from games.engine.rules import MAX_PLAYERS
from games.models import FailedTurn, Game, GameFailure, Seat
from games.models.game import OPEN, RUNNING, Status
from games.moderation import activity, interventions
from games.moderation.permissions import in_own_tournament
from perudo_api.outbox.models import Notification

STUCK_AFTER = timedelta(minutes=2)


def failing() -> Q:
    """Match games that the sweep cannot process, or in whose current turn a move has failed."""
    in_this_turn = FailedTurn.objects.filter(turn=F("game__turn"), game__status__in=RUNNING).values("game")
    return Q(pk__in=GameFailure.objects.values("game").union(in_this_turn))


def stuck() -> Q:
    """Match long overdue games. The sweep postpones `due_at` after an error, so then the deadline is checked too."""
    long_ago = timezone.now() - STUCK_AFTER
    postponed = GameFailure.objects.filter(game__status=Status.ACTIVE, game__deadline__lt=long_ago).values("game")
    return Q(pk__in=Game.objects.filter(due_at__lt=long_ago).values("pk").union(postponed))


def _game_action(
    label: str, effect: str, service: Callable[..., None], when: Callable[[Game, User], object], **options: Any
) -> AdminAction:
    def offered(game: Game, staff: User) -> object:
        own = any(seat.user_id == staff.pk for seat in game.seats.all()) or in_own_tournament(staff, game)
        return not own and when(game, staff)

    return AdminAction(
        label,
        effect,
        lambda staff, game, **fields: service(staff=staff, game_id=game.pk, **fields),
        offered=offered,
        **options,
    )


def _effect_on_standings(game: Game) -> str:
    if game.tournament_id:
        return (
            "In its tournament the game scores nothing. In a knockout whose round is still open, earlier points and "
            "then the drawn seating decide who goes on. Later rounds that are already paired stand."
        )
    return "It does not count in its club's standings." if game.club_id else ""


def _seats(name: str) -> Q:
    return Q(pk__in=Seat.objects.filter(user__in=players_matching(name)).values("game"))


def _when(*statuses: str) -> Callable[[Game, User], object]:
    return lambda game, staff: game.status in statuses


class GameAdmin(ReadOnlyAdmin):
    list_display = ("title", "players", "status", "visibility", "rated", "turn", "deadline", "created_at")
    list_display_links = ("title",)
    list_filter = (
        "status",
        "visibility",
        named_filter(
            "health",
            running=lambda: Q(status__in=RUNNING),
            stuck=stuck,
            failing=failing,
            queued_moves=lambda: Q(queued__gt=0),
        ),
    )
    search_fields = ("name",)
    search_help_text = "A game's name, id or link, or its players' names"
    ordering = ("-created_at",)
    exported = ("id", "name", "status", "visibility", "rated", "turn", "created_at", "finished_at")
    page_template = "dashboard/game.html"
    page_actions = {
        "pause": _game_action(
            "Pause",
            "The players cannot end this pause.",
            interventions.pause,
            _when(Status.ACTIVE),
            form=forms.PauseForm,
        ),
        "resume": _game_action(
            "Resume", "The turn has the time left that it had.", interventions.resume, _when(Status.PAUSED)
        ),
        "extend": _game_action(
            "Extend the deadline",
            "For this turn alone.",
            interventions.extend,
            _when(*RUNNING),
            form=forms.ExtensionForm,
        ),
        "remove": _game_action(
            "Remove a player",
            "From a running game they are out for good, and the round is void. To a waiting one they can return only "
            "by a new invitation.",
            interventions.remove,
            _when(*OPEN),
            form=forms.RemovalForm,
        ),
        "cancel": _game_action(
            "Cancel the game",
            "Nobody wins. This cannot be undone.",
            interventions.cancel,
            _when(*OPEN),
            note=_effect_on_standings,
        ),
        "hide-name": _game_action(
            "Hide its name",
            "If a player named it, this is a sanction on them.",
            interventions.hide_name,
            lambda game, staff: game.name and not game.tournament_id,
        ),
        "annul": _game_action(
            "Annul the result",
            "If it was rated, each player gets a rating entry that makes up for it. This cannot be undone.",
            interventions.annul,
            lambda game, staff: staff.is_superuser and interventions.can_be_annulled(game),
            note=_effect_on_standings,
        ),
    }

    def get_queryset(self, request: HttpRequest) -> QuerySet[Game]:
        seats = Prefetch("seats", Seat.objects.select_related("user").order_by("number"))
        return Game.objects.defer("secret").prefetch_related(seats)

    def also_matching(self, term: str) -> Q:
        ids = ids_in(term)
        found = Q(pk__in=ids) | Q(club__in=ids) | Q(tournament__in=ids) | _seats(term)
        if 1 < len(names := term.replace(",", " ").split()) <= MAX_PLAYERS:
            found |= Q(*map(_seats, names))
        if code := after_in_link("join", term):
            found |= Q(join_code=code.lower())
        if title := re.fullmatch(r"(?:game +)?([0-9a-f]{6,8})", term.lower()):
            found |= Q(id__startswith=title[1])
        return found

    def page_context(self, request: HttpRequest, row: Game) -> dict[str, Any]:
        failure = GameFailure.objects.filter(game=row).first()
        context: dict[str, Any] = {
            "title": self.title(row),
            "failure": failure,
            "failed_turns": row.failed_turns.order_by("-turn")[:10],
        }
        # The page must still show the failure if it is the stored game that cannot be read.
        with suppress(Exception) if failure else nullcontext():
            context["timeline"] = timeline(row)
        return context

    @admin.display(description="Game", ordering="name")
    def title(self, game: Game) -> str:
        return game_title(game)

    def players(self, game: Game) -> str:
        return ", ".join(
            str(seat.user or (f"{seat.bot} bot" if seat.bot else "(deleted)")) for seat in game.seats.all()
        )


class NotificationAdmin(ReadOnlyAdmin):
    list_display = ("created_at", "user", "about", "channel", "fate", "attempts", "detail")
    list_select_related = ("user",)
    list_filter = ("fate", "channel")
    ordering = ("-created_at",)
    exported = ("created_at", "user__username", "kind", "channel", "fate", "attempts", "detail")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Notification]:
        return activity.shown_notifications()

    @admin.display(description="Kind", ordering="kind")
    def about(self, notification: Notification) -> str:
        return in_words(notification.kind)
