"""Creating reports, and claiming and resolving all the reports about one player together."""

from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts import rate_limits
from accounts.models import User
from accounts.users import find_user
from games.models import Report, ReportedLine, Sanction, Seat
from games.moderation import sanctions
from games.moderation.permissions import audit, lock_player, notify_player
from games.play.reading import load_visible_state
from perudo_api.common.problems import conflict, invalid_field

CLAIM_DURATION = timedelta(hours=1)
LINES_AROUND = 10  # Chat messages saved with a report, on each side of the reported one.
MAX_REPORTS_PER_CASE = 20
DISMISS = "dismiss"


def make_report(
    *, reporter: User, username: str, game: UUID | None, message: int | None, reason: str, text: str
) -> Report:
    subject = find_user(username)
    if subject is None or subject == reporter:
        raise invalid_field("username", "Give the name of another player.")
    report = Report(reporter=reporter, subject=subject, game_id=game, reason=reason, text=text)
    lines = []
    if game:
        state = load_visible_state(game_id=game, viewer=reporter)
        chat = state.game.chat.all() if state.seat_of(reporter) else state.game.chat.none()
        if not (state.seat_of(subject) or chat.filter(user=subject).exists()):
            raise invalid_field("game", "That player is not in this game.")
        report.message = chat.filter(number=message, user=subject).first() if message else None
        middle = message or state.game.chat_count
        lines = [  # Sliced by rows, because a restore from a backup leaves a gap in the numbers.
            *reversed(chat.filter(number__lte=middle).order_by("-number")[: LINES_AROUND + 1]),
            *chat.filter(number__gt=middle).order_by("number")[:LINES_AROUND],
        ]
    if message and not report.message:
        raise invalid_field("message", "Give the `game`, and the `number` of a message of that player's in its chat.")
    rate_limits.count_request("report", reporter.pk)
    with transaction.atomic():
        User.objects.require_not_leaving(reporter)  # Their deletion erases the text.
        report.save()
        ReportedLine.objects.bulk_create(
            ReportedLine(report=report, user_id=line.user_id, number=line.number, text=line.text, at=line.at)
            for line in lines
        )
    return report


def visible_to(staff: User) -> QuerySet[Report]:
    """Exclude reports about `staff`, by them, or from their games. Only administrators see reports about staff."""
    theirs = Q(subject=staff) | Q(reporter=staff) | Q(game__in=Seat.objects.filter(user=staff).values("game"))
    reports = Report.objects.exclude(theirs)
    return reports if staff.is_superuser else reports.filter(subject__is_staff=False)


def case_of(staff: User, player: User) -> QuerySet[Report]:
    """Return the reports that are shown, claimed and resolved together. Any over the limit form the next batch."""
    open_reports = visible_to(staff).filter(subject=player, resolved_at=None)
    return open_reports.order_by("created_at", "pk")[:MAX_REPORTS_PER_CASE]


def claim(*, staff: User, player: User) -> None:
    with transaction.atomic():
        reports, now = _open_reports(staff, player), timezone.now()
        for report in reports:
            if report.moderator not in (None, staff) and report.claimed_at and now - report.claimed_at < CLAIM_DURATION:
                raise conflict("not_offered", f"{report.moderator} is working on these reports.")
        ids = [str(report.pk) for report in reports]
        Report.objects.filter(pk__in=ids).update(moderator=staff, claimed_at=now)
        audit(staff, "claim", player, "To handle their reports.", {}, {"reports": ids})


def resolve(*, staff: User, player: User, outcome: str, reason: str, until: datetime | None = None) -> None:
    """Close the reports that `staff` has claimed. Later ones stay open, since they may not have been read."""
    with transaction.atomic():
        if not (reports := [report for report in _open_reports(staff, player) if report.moderator == staff]):
            raise conflict("not_offered", "Claim these reports first.")
        if outcome != DISMISS:
            hides = outcome == Sanction.Kind.HIDE_MESSAGE
            reported = {report.message for report in reports if report.message and hides}
            for message in reported or [None]:
                sanctions.impose(staff=staff, player=player, kind=outcome, reason=reason, until=until, message=message)
        for report in reports:
            audit(staff, "resolve", report, reason, {"outcome": None}, {"outcome": outcome})
            report.resolved_at, report.outcome = timezone.now(), outcome
            report.save(update_fields=["resolved_at", "outcome"])
            notify_player(report.reporter, "handled")


def _open_reports(staff: User, player: User) -> list[Report]:
    lock_player(User.objects.filter(pk=player.pk))
    reports = list(case_of(staff, player).select_related("reporter", "moderator", "message"))
    if not reports:
        raise conflict("not_offered", "There is no open report about this player for you to handle.")
    return reports
