from datetime import timedelta

from django.conf import settings

from games import retention
from games.mail.inbound import handle
from games.models import InboundMail, Role, StoredMove
from games.tasks import delete_old_rows
from perudo_api.celery import app
from perudo_api.outbox.models import Notification
from tests.limits.table import row
from tests.support.match import DAY, HOUR, rigged

KEPT = "Life of a rejected move's receipt, a notification, a received mail"
LONG = 100 * DAY


def forget_after(clock, seconds):
    clock.skip(seconds)
    delete_old_rows()


@row(KEPT)
def test_traces_go_and_the_game_stays(clock, dee, ann, most):
    match = rigged(dee, ann)
    mail = dee.inbox.one()
    rejected = match.send(ann, "1x1", queued=True).headers["Location"]
    dee.inbox.reply(mail, "3x4")
    applied = match.send(ann, "resign").headers["Location"]
    clock.run()
    record = ann.get(f"{match.path}/record")

    def left():
        return ann.send("GET", rejected).status, len(dee.all("/me/notifications")), InboundMail.objects.count()

    forget_after(clock, most)
    assert left() == (200, 2, 1)
    forget_after(clock, 1)
    assert left() == (404, 0, 0)
    assert (ann.get(applied)["status"], ann.get(f"{match.path}/record")) == ("applied", record)
    dee.inbox.new()
    dee.inbox.reply(mail, "status")
    assert len(dee.inbox.new()) == 1


def test_what_waits_for_a_worker_stays(clock, dee, ann):
    match = rigged(dee, ann)
    match.send(dee, "3x4", queued=True)
    forget_after(clock, LONG)
    assert (StoredMove.objects.get().status, Notification.objects.get().fate) == ("queued", "pending")


def test_time_given_back_for_late_news_is_not_taken_again(clock, dee, ann, settings):
    settings.KEEP_DAYS = 1
    match = rigged(dee, ann, clock={"turn_seconds": 7 * DAY, "nudges": []})
    deadline = match.deadline
    clock.run(HOUR)  # Only now does the mail go.
    forget_after(clock, 2 * DAY)
    clock.outage(60, Role.WEB)
    assert match.deadline - deadline == timedelta(seconds=HOUR + 60)
    match.play("3x4")
    delete_old_rows()
    assert not Notification.objects.filter(kind="turn").exists()


def test_the_text_of_a_reply_that_could_never_be_acted_on_goes(clock, dee, ann, monkeypatch):
    rigged(dee, ann)
    monkeypatch.setattr(handle, "execute_command", lambda *arguments: 1 / 0)
    dee.inbox.reply(dee.inbox.one(), "3x4")
    assert b"3x4" in bytes(InboundMail.objects.get().raw)
    forget_after(clock, LONG)
    assert not InboundMail.objects.exists()


def test_a_backlog_goes_in_batches(clock, monkeypatch):
    monkeypatch.setattr(retention, "BATCH", 2)
    rows = (Notification(kind="verify", topic="no game", fate="sent", due_at=None) for _ in range(5))
    Notification.objects.bulk_create(rows)
    forget_after(clock, LONG)
    assert not Notification.objects.exists()


def test_old_files_of_mail_go(clock, dee, settings, tmp_path):
    settings.DATA_DIR, settings.EMAIL_BACKEND = tmp_path, "perudo_api.outbox.folder_backend.FolderBackend"
    delete_old_rows()  # There is no folder yet.
    for _ in range(2):
        clock.skip(LONG)
        dee.ok("POST", "/email/verifications")
        clock.run()
    (tmp_path / "mail/0-saved-by-the-operator.eml").touch()
    files = sorted((tmp_path / "mail").iterdir())
    delete_old_rows()
    assert sorted((tmp_path / "mail").iterdir()) == [files[0], files[2]]


def test_beat_runs_it():
    tasks = {entry["task"] for entry in settings.CELERY_BEAT_SCHEDULE.values()}
    app.loader.import_default_modules()
    assert delete_old_rows.name in tasks <= set(app.tasks)
