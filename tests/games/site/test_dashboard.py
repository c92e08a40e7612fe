"""An administrator's pages, banner, notices and invitations."""

import re
from datetime import time

import pytest

from accounts.models import SiteInvitation, SiteNotice, SiteText, User
from games.admin import site_pages
from games.admin.site import site
from games.mail.compose.site import compose_notice
from games.models import AuditEntry
from games.site import notices
from games.tasks import run_periodic_jobs
from perudo_api.outbox.messages import Alert
from perudo_api.outbox.models import InboxItem, Lane, Notification
from tests.games.moderation.test_forms import form_at
from tests.support.match import DAY
from tests.support.tournament import new_players

MARKUP = "<img src=x onerror=alert(1)>"
NOTICE = {"subject_en": "We move", "text_en": f"On Friday.\r\n\r\n{MARKUP}", "confirmed": "on"}


def submit_twice(boss, path, page=None, **fields):
    """Return what the administrator is told."""
    form = form_at(boss.browser, f"/admin/site/{page or path}/", **fields)
    first, second = (boss.browser.post(f"/admin/site/{path}/", form) for _ in range(2))
    assert (first.status_code, first["Location"]) == (302, second["Location"])
    return " ".join(map(str, boss.browser.get(second["Location"]).context["messages"]))


def actions():
    return list(AuditEntry.objects.order_by("pk").values_list("action", flat=True))


def test_a_moderator_can_do_none_of_it(mod, boss):
    for route in site_pages.urls(site):
        path = "/admin/" + re.sub("<.*?>", str(mod.user.pk), str(route.pattern))
        assert (mod.browser.get(path).status_code, mod.browser.post(path, NOTICE).status_code) == (403, 403)
    assert ["/admin/site/" in one.browser.get("/admin/").text for one in (mod, boss)] == [False, True]


def test_a_page_is_written_in_either_language_and_removed(boss, anyone, closed):
    assert "is published" in submit_twice(boss, "pages/terms/ru", text=" # Правила\r\nИграйте честно. ")
    submit_twice(boss, "pages/terms/en", text=MARKUP)
    assert submit_twice(boss, "pages/terms/en", text=MARKUP) == "Nothing was changed."
    assert anyone.get("/site/pages/terms")["texts"] == {"ru": "# Правила\nИграйте честно.", "en": MARKUP}
    assert (anyone.get("/site")["pages"], actions()) == (["terms"], ["write_terms"] * 2)
    assert MARKUP not in boss.browser.get("/admin/site/pages/terms/en/").text
    for language in ("en", "ru"):
        assert "is removed" in submit_twice(boss, f"pages/terms/{language}", text="")
    assert (anyone.get("/site")["pages"], anyone.send("GET", "/site/pages/terms").status) == ([], 404)
    assert "Write terms" in boss.browser.get("/admin/games/auditentry/").text
    assert boss.browser.get("/admin/site/pages/banner/en/").status_code == 404


def test_a_banner_goes_on_its_day(boss, anyone, clock):
    assert "has not begun" in boss.act("site/banner", text_en="Hello", until="2027-01-04")
    assert not SiteText.objects.exists()
    assert submit_twice(boss, "banner", text_ru="Привет", until="2027-01-05") == "The banner is up."
    assert (anyone.get("/site")["banner"]["texts"], actions()) == ({"ru": "Привет"}, ["write_banner"])
    assert "05 Jan 2027" in boss.browser.get("/admin/games/auditentry/").text
    clock.skip(DAY / 2)
    assert anyone.get("/site")["banner"] is None


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"confirmed": ""}, "required"),
        ({"text_ru": "Да"}, "both a subject"),
        ({"subject_en": "", "text_en": ""}, "Write"),
    ],
)
def test_an_incomplete_notice_is_refused(boss, fields, error):
    assert error in boss.act("site/notices", **NOTICE | fields)
    assert not SiteNotice.objects.exists()


def test_a_notice_reaches_everyone_as_they_have_chosen(boss, dee, eve, ann, clock):
    eve.ok("PATCH", "/me/preferences", {"site": {"mail": False}})
    ann.ok("PATCH", "/me", {"language": "ru"})
    submit_twice(boss, "notices", **NOTICE, subject_ru="Переезд", text_ru="В пятницу.")
    run_periodic_jobs()
    mail = dee.inbox.one()
    assert (mail.headers["Subject"], MARKUP in mail.text, MARKUP in mail.html) == ("Perudo: We move", True, False)
    assert (eve.inbox.new(), actions()) == ([], ["post_notice"])
    assert [item["text"] for item in eve.get("/me/export")["inbox"]] == [f"We move\nOn Friday.\n\n{MARKUP}"]
    assert [(item["kind"], item["text"]) for item in ann.all("/me/inbox")] == [("site", "Переезд\nВ пятницу.")]
    assert [row["game"] for row in dee.all("/me/notifications")] == [None]
    push = Notification(user=ann.user, kind="site", channel="webpush", data=Notification.objects.get().data)
    push.user.refresh_from_db()
    assert compose_notice(push) == Alert("Perudo", "Переезд", {"page": "http://127.0.0.1:8000/"})
    page = boss.browser.get("/admin/site/notices/").text
    assert ("gone to 4 accounts." in page, MARKUP in page, "Stop sending" in page) == (True, False, False)


def test_unsubscribing_under_a_notice_leaves_turn_mails_on(boss, dee, client):
    submit_twice(boss, "notices", **NOTICE)
    run_periodic_jobs()
    link, before = dee.inbox.one().headers["List-Unsubscribe"].strip(" <>"), dee.get("/me/preferences")
    assert "is not affected" in client.get(link).text
    assert dee.get("/me/preferences") == before
    assert "Notices are off" in client.post(link, {"List-Unsubscribe": "One-Click"}).text
    assert dee.get("/me/preferences") == before | {"site": before["site"] | {"mail": False}}
    assert "Notices are on" in client.post(link, {"undo": "1"}).text
    assert dee.get("/me/preferences") == before
    assert client.post(link.replace("/notices", "x/notices")).status_code == 404


@pytest.fixture
def crowd(boss, monkeypatch):
    """Seven accounts with addresses, three to a batch, and a notice to them."""
    monkeypatch.setattr(notices, "BATCH", 3)
    new_players(6)
    for user in User.objects.all():
        user.email, user.email_verified = f"{user.username}@example.org", True
        user.save()
    return notices.post(staff=boss.user, subjects={"en": "Hello"}, texts={"en": "All"})


def test_batches_wait_for_the_outbox_and_survive_a_crash(crowd, clock, mailoutbox, monkeypatch):
    clock.skip(1)
    new_players(1, "late")
    notices.send_notices()
    assert InboxItem.objects.count() == 3
    Lane.objects.update_or_create(name="mail", defaults={"working_at": clock.now, "server_down": True})
    Notification.objects.update(attempts=1)
    notices.send_notices()
    assert InboxItem.objects.count() == 3
    clock.run(1)
    with monkeypatch.context() as crashing, pytest.raises(ZeroDivisionError):  # noqa: PT012
        crashing.setattr(SiteNotice, "save", lambda _: 1 / 0)
        notices.send_notices()
    for _ in range(4):
        notices.send_notices()
        clock.run(1)
    assert len({mail.to[0] for mail in mailoutbox}) == len(mailoutbox) == InboxItem.objects.count() == 7


def test_quiet_hours_hold_up_nobody_else_and_a_stop_drops_what_waits(crowd, boss, clock, mailoutbox):
    User.objects.update(quiet_start=time(11), quiet_end=time(13))
    for _ in range(2):
        notices.send_notices()
        clock.run(1)
    assert "is stopped" in submit_twice(boss, f"notices/{crowd.pk}/stop", "notices")
    notices.send_notices()
    clock.run(7200)
    assert (InboxItem.objects.count(), mailoutbox, actions()) == (6, [], ["post_notice", "stop_notice"])


def test_a_stop_drops_at_once_what_waits_for_the_daily_limit(crowd, boss, clock, mailoutbox, settings):
    settings.MAIL_DAILY_LIMIT = 2
    notices.send_notices()
    clock.run(1)
    notices.stop(staff=boss.user, notice_id=crowd.pk)
    clock.run(1)
    assert sorted(Notification.objects.values_list("fate", flat=True)) == ["dropped", "dropped", "sent"]


def test_a_list_is_invited_once_and_each_state_is_shown(boss, dee, inbox, clock):
    zoe, yan = inbox("zoe@example.org"), inbox("yan@example.org")
    text = "Name;Mail\nZoe;zoe@example.org\nYan <yan@example.org>, ZOE@example.org dee@example.org x@y"
    said = submit_twice(boss, "invitations/mail", text=text, language="ru")
    assert (said.count("Skipped"), "2 invitations" in said, "already has an account" in said) == (3, True, True)
    assert "waiting to be sent" in boss.browser.get("/admin/site/invitations/").text
    revoked = SiteInvitation.objects.get(address=yan.address)
    submit_twice(boss, f"invitations/{revoked.pk}/revoke", "invitations")
    mail = zoe.one()
    assert (mail.headers["Subject"], yan.new()) == ("Perudo: ваше приглашение", [])
    assert "already has an open invitation" in submit_twice(boss, "invitations/mail", text=zoe.address, language="en")
    page = boss.browser.get("/admin/site/invitations/").text
    assert ("its mail was sent" in page, "Revoked" in page, "/invite/" in page) == (True, True, False)
    assert yan.address not in boss.browser.get("/admin/site/invitations/?q=ZOE").text
    assert actions() == ["invite", "revoke_invitation"]
    assert "example.org" not in str(AuditEntry.objects.values())
    assert "no mail address" in boss.act("site/invitations/mail", text="ann bo", language="en")


def test_an_address_that_has_unsubscribed_is_not_invited(boss, inbox, client):
    zoe = inbox("zoe@example.org")
    submit_twice(boss, "invitations/mail", text=zoe.address, language="en")
    client.post(zoe.one().link("unsubscribe"))
    SiteInvitation.objects.all().delete()
    assert "no invitations" in submit_twice(boss, "invitations/mail", text=zoe.address, language="en")


def test_a_link_is_made_once_and_shown(boss):
    submit_twice(boss, "invitations/link", label=MARKUP, max_uses=5, days=7)
    page = boss.browser.get("/admin/site/invitations/").text
    assert f"/invite/{SiteInvitation.objects.get().code}" in page
    assert ("Open until 11 Jan 2027: 0 of 5 used" in page, MARKUP in page) == (True, False)
