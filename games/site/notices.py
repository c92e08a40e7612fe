"""Notices to all. A worker stores each batch of notifications with the notice's new position, so nobody gets two."""

import time
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import SiteNotice, User
from accounts.notifications import SITE_KIND, notify_users
from games.moderation.permissions import audit, require_administrator
from perudo_api.common.error_texts import untranslated
from perudo_api.common.problems import conflict
from perudo_api.outbox import daily_limit, queues
from perudo_api.outbox.models import Lane, Notification

MAX_SUBJECT_LENGTH = 100
MAX_TEXT_LENGTH = 2000
BATCH = 500
JOB_SECONDS = 1


@transaction.atomic
def post(*, staff: User, subjects: dict[str, str], texts: dict[str, str]) -> SiteNotice:
    require_administrator(staff)
    notice = SiteNotice.objects.create(subjects=subjects, texts=texts)
    audit(staff, "post_notice", notice, "A notice was posted to all.", {}, {"languages": " ".join(texts)})
    return notice


@transaction.atomic
def stop(*, staff: User, notice_id: UUID) -> None:
    """Nobody else gets it, and mail and pushes that are still waiting are dropped. It stays in the inboxes it is in."""
    require_administrator(staff)
    if not SiteNotice.objects.filter(pk=notice_id, stopped=False).update(stopped=True):
        raise conflict("not_offered", untranslated("Nothing was changed: this notice has been stopped already."))
    waiting = _waiting_messages(SiteNotice(pk=notice_id))
    queues.retry_now(waiting)  # The outbox then finds the notice stopped.
    waiting.filter(detail=daily_limit.DETAIL).update(detail="")
    audit(staff, "stop_notice", SiteNotice(pk=notice_id), "A notice was stopped.", {}, {"stopped": True})


def is_being_sent(notice: SiteNotice) -> bool:
    return not notice.stopped and (not notice.finished_at or _waiting_messages(notice).exists())


def _waiting_messages(notice: SiteNotice) -> QuerySet[Notification]:
    return Notification.objects.filter(topic=str(notice.pk), kind=SITE_KIND, due_at__isnull=False)


def send_notices() -> None:
    stop_at = time.monotonic() + JOB_SECONDS
    while _send_batch() and time.monotonic() < stop_at:
        pass


@transaction.atomic
def _send_batch() -> bool:
    unfinished = SiteNotice.objects.filter(finished_at=None, stopped=False).order_by("created_at")
    notice = unfinished.select_for_update(skip_locked=True).first()
    if notice is None or _outbox_is_behind(notice):
        return False
    users = User.objects.filter(created_at__lte=notice.created_at, leaving=False).order_by("pk")
    batch = list((users.filter(pk__gt=notice.last_user) if notice.last_user else users)[:BATCH])
    notice.last_batch_at = timezone.now()
    notify_users(batch, SITE_KIND, str(notice.pk), notice=str(notice.pk))
    notice.recipients += len(batch)
    if len(batch) < BATCH:
        notice.finished_at = timezone.now()
    else:
        notice.last_user = batch[-1].pk
    notice.save()
    return True


def _outbox_is_behind(notice: SiteNotice) -> bool:
    """Only one batch waits in the outbox at a time, or a sign-in link would wait behind a mail to every user."""
    if notice.last_batch_at is None:
        return False
    waiting = _waiting_messages(notice).filter(created_at__gte=notice.last_batch_at)
    if not Lane.objects.filter(server_down=True).exists():
        waiting = waiting.filter(attempts=0, detail="")  # The rest wait for their own recipients.
    return waiting.exists()
