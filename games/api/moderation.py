"""A player's side of moderation: reports, sanctions and appeals."""

from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.authentication import signed_in
from accounts.api.idempotency import idempotent
from games import models
from games.api.inputs import MAX_COUNTER
from games.api.shapes.moves import Shape
from games.models.moderation import MAX_TEXT_LENGTH
from games.moderation import reports, sanctions
from perudo_api.common.api.fields import Choice, Input, Integer, Line, Text
from perudo_api.common.api.responses import PageQuery, page_of, page_response
from perudo_api.common.api.views import PrivateView
from perudo_api.common.json_types import format_time
from perudo_api.common.paging import Page, paginate


class NewReport(Input):
    username = Text(max_length=100)
    game = Text(max_length=40, default=None, allow_null=True)
    message = Integer(1, MAX_COUNTER, default=None, allow_null=True, help_text="Its `number` in that game's chat.")
    reason = Choice(models.Report.Reason.values)
    text = Line(max_length=MAX_TEXT_LENGTH, allow_blank=True, default="")

    def validate_game(self, text: str | None) -> UUID | None:
        try:
            return UUID(text) if text else None
        except ValueError:
            raise ValidationError("Give the `id` of a game.") from None


class NewAppeal(Input):
    text = Line(max_length=MAX_TEXT_LENGTH)


class Report(Shape):
    id = serializers.CharField()
    username = serializers.CharField()
    reason = serializers.ChoiceField(models.Report.Reason.values)
    text = serializers.CharField()
    status = serializers.ChoiceField(["open", "handled"])
    created_at = serializers.DateTimeField()


class Appeal(Shape):
    status = serializers.ChoiceField(["open", "granted", "denied"])
    text = serializers.CharField()
    answer = serializers.CharField(allow_null=True)


class Sanction(Shape):
    id = serializers.CharField()
    kind = serializers.ChoiceField(models.Sanction.Kind.values)
    reason = serializers.CharField()
    status = serializers.ChoiceField(["active", "expired", "lifted"])
    created_at = serializers.DateTimeField()
    until = serializers.DateTimeField(allow_null=True)
    appeal = Appeal(allow_null=True)


@extend_schema(tags=["moderation"])
class ReportsView(PrivateView):
    @extend_schema("list_reports", parameters=[PageQuery], responses=page_of(Report, "ReportPage"))
    def get(self, request: Request) -> Response:
        """List the reports that you have made."""
        rows = signed_in(request).reports_made.select_related("subject")
        page = paginate(rows, "-created_at", **PageQuery.read(request.query_params))
        return page_response(request, Page([report_json(row) for row in page.items], page.cursor))

    @extend_schema("report", request=NewReport, responses={201: Report})
    @idempotent
    def post(self, request: Request) -> Response:
        """Tell the moderators about a player."""
        return Response(
            report_json(reports.make_report(reporter=signed_in(request), **NewReport.read(request.data))), status=201
        )


@extend_schema(tags=["moderation"])
class SanctionsView(PrivateView):
    open_to_the_banned = True

    @extend_schema("list_sanctions", parameters=[PageQuery], responses=page_of(Sanction, "SanctionPage"))
    def get(self, request: Request) -> Response:
        """List what moderators have done to your account, and why."""
        page = paginate(signed_in(request).sanctions.all(), "-created_at", **PageQuery.read(request.query_params))
        return page_response(request, Page([sanction_json(row) for row in page.items], page.cursor))


@extend_schema(tags=["moderation"])
class AppealView(PrivateView):
    open_to_the_banned = True

    @extend_schema("appeal", request=NewAppeal, responses=Sanction)
    def post(self, request: Request, id: UUID) -> Response:
        """Appeal against a sanction, once."""
        return Response(
            sanction_json(sanctions.appeal(player=signed_in(request), sanction_id=id, **NewAppeal.read(request.data)))
        )


def report_json(report: models.Report) -> dict[str, Any]:
    return {
        "id": str(report.pk),
        "username": report.subject.username,
        "reason": report.reason,
        "text": report.text,
        "status": "handled" if report.resolved_at else "open",
        "created_at": format_time(report.created_at),
    }


def sanction_json(sanction: models.Sanction) -> dict[str, Any]:
    appeal = {"status": sanction.appeal_state, "text": sanction.appeal, "answer": sanction.appeal_answer or None}
    return {
        "id": str(sanction.pk),
        "kind": sanction.kind,
        "reason": sanction.reason,
        "status": sanction.state,
        "created_at": format_time(sanction.created_at),
        "until": format_time(sanction.until),
        "appeal": appeal if sanction.appealed_at else None,
    }
