"""The administrator's pages for the whole site: its texts, its banner, notices to all, and invitations."""

from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import UUID

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.admin import AdminSite
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import URLPattern, path
from django.utils import timezone
from django.views.decorators.http import require_POST

from accounts.models import SiteInvitation, SiteNotice, SiteText
from games.admin import site_forms
from games.admin.base import staff_of
from games.admin.errors import add_to_form
from games.admin.repeats import View
from games.moderation.permissions import require_administrator
from games.site import invitations, notices, texts
from perudo_api.common.database.lookups import containing
from perudo_api.common.languages import LANGUAGES
from perudo_api.common.problems import Problem
from perudo_api.outbox.models import DeliveryStatus, Notification

_PAGE_SIZE = 50
_NOTICES_SHOWN = 20
_SKIPPED_SHOWN = 20
_MAIL: dict[str, str] = {
    DeliveryStatus.PENDING: "its mail is waiting to be sent",
    DeliveryStatus.SENT: "its mail was sent",
    DeliveryStatus.DELIVERED: "its mail was delivered",
    DeliveryStatus.BOUNCED: "its mail bounced",
}


def urls(site: AdminSite) -> list[URLPattern]:
    def route(pattern: str, view: View, name: str | None = None) -> URLPattern:
        def for_administrators(request: HttpRequest, **parts: Any) -> HttpResponse:
            require_administrator(staff_of(request))
            return view(request, **parts)

        return path(f"site/{pattern}", site.admin_view(for_administrators), name=name)

    return [
        route("pages/", partial(_pages, site), "site_pages"),
        route("pages/<slug:name>/<slug:language>/", partial(_page, site)),
        route("banner/", partial(_banner, site), "site_banner"),
        route("notices/", partial(_notices, site), "site_notices"),
        route("notices/<uuid:key>/stop/", _stop_notice),
        route("invitations/", partial(_invitations, site), "site_invitations"),
        route("invitations/mail/", partial(_invite_by_mail, site)),
        route("invitations/link/", partial(_make_link, site)),
        route("invitations/<uuid:key>/revoke/", _revoke),
    ]


def _show(site: AdminSite, request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
    return render(request, f"dashboard/site/{template}.html", site.each_context(request) | context | {"title": title})


def _data(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def _submit(request: HttpRequest, form: forms.Form, perform: Callable[[], str]) -> bool:
    """`perform` returns what to tell the administrator."""
    try:
        if form.is_valid():
            messages.success(request, perform())
            return True
    except Problem as problem:
        add_to_form(form, problem)
    return False


def _pages(site: AdminSite, request: HttpRequest) -> HttpResponse:
    written = {row.name: row for row in texts.published()}
    pages = [(name, written.get(name)) for name in SiteText.PAGES]
    return _show(site, request, "pages", "Pages", pages=pages, languages=site_forms.LANGUAGE_NAMES)


def _page(site: AdminSite, request: HttpRequest, name: str, language: str) -> HttpResponse:
    if name not in SiteText.PAGES or language not in LANGUAGES:
        raise Http404
    row = SiteText.objects.filter(name=name).first() or SiteText()
    form = site_forms.PageForm(_data(request), initial={"text": row.texts.get(language)})
    title = f"The {name} page in {site_forms.LANGUAGE_NAMES[language]}"

    def save() -> str:
        text = form.cleaned_data["text"]
        changed = texts.write(staff=staff_of(request), name=name, texts={language: text})
        return f"{title} is {'published' if text else 'removed'}." if changed else "Nothing was changed."

    if _submit(request, form, save):
        return redirect("admin:site_pages")
    return _show(site, request, "form", title, form=form, button="Save", about="Anyone can read it, even a stranger.")


def _banner(site: AdminSite, request: HttpRequest) -> HttpResponse:
    row = texts.published().filter(name=SiteText.BANNER).first() or SiteText()
    initial = {f"text_{language}": text for language, text in row.texts.items()}
    form = site_forms.BannerForm(_data(request), initial=initial | {"until": row.until and row.until.date()})

    def save() -> str:
        written, until = form.written("text"), form.cleaned_data["until"]
        if not texts.write(staff=staff_of(request), name=SiteText.BANNER, texts=written, until=until):
            return "Nothing was changed."
        return "The banner is up." if any(written.values()) else "The banner is taken down."

    if _submit(request, form, save):
        return redirect("admin:site_banner")
    about = (
        f"{'This banner is up now.' if row.texts else 'No banner is up.'} A banner is shown above every screen but a "
        "game's table, and in the terminal. One language is enough. To take it down, save it empty."
    )
    return _show(site, request, "form", "Banner", form=form, button="Save", about=about)


def _notices(site: AdminSite, request: HttpRequest) -> HttpResponse:
    form = site_forms.NoticeForm(_data(request))

    def post() -> str:
        subjects, bodies = ({k: v for k, v in form.written(field).items() if v} for field in ("subject", "text"))
        notices.post(staff=staff_of(request), subjects=subjects, texts=bodies)
        return "The notice is posted. Sending starts in a few seconds."

    if _submit(request, form, post):
        return redirect("admin:site_notices")
    latest = SiteNotice.objects.order_by("-created_at")[:_NOTICES_SHOWN]
    rows = [(notice, notices.is_being_sent(notice)) for notice in latest]
    return _show(site, request, "notices", "Notices to all", form=form, notices=rows)


@require_POST
def _stop_notice(request: HttpRequest, key: UUID) -> HttpResponse:
    notices.stop(staff=staff_of(request), notice_id=key)
    messages.success(request, "The notice is stopped. Those who have got it keep it.")
    return redirect("admin:site_notices")


def _invitations(site: AdminSite, request: HttpRequest) -> HttpResponse:
    found = SiteInvitation.objects.order_by("-created_at", "address_key")
    if term := request.GET.get("q", "").replace("\0", "")[:200].strip():
        found = found.filter(Q(containing("address", term)) | Q(containing("label", term)))
    page = Paginator(found, _PAGE_SIZE).get_page(request.GET.get("page"))
    fates = dict(Notification.objects.filter(pk__in=[row.email for row in page if row.email]).values_list("pk", "fate"))
    rows = [
        {
            "invitation": row,
            "state": _state(row, fates.get(row.email) if row.email else None),
            # A mailed link proves its address, so nobody else is shown it.
            "link": invitations.link_of(row) if row.status == "open" and not row.address else "",
        }
        for row in page
    ]
    context = {"rows": rows, "page": page, "term": term, "registration": settings.REGISTRATION}
    return _show(site, request, "invitations", "Invitations", **context)


def _state(row: SiteInvitation, fate: str | None) -> str:
    state = f"Open until {timezone.localtime(row.expires_at):%-d %b %Y}" if row.status == "open" else row.status.title()
    if not row.address:
        return f"{state}: {row.uses} of {row.max_uses} used"
    return f"{state}: {_MAIL.get(fate, 'its mail was not sent')}" if fate and row.status == "open" else state


def _invite_by_mail(site: AdminSite, request: HttpRequest) -> HttpResponse:
    form = site_forms.AddressesForm(_data(request))
    try:
        if form.is_valid():
            _report(request, invitations.invite_addresses(staff=staff_of(request), **form.cleaned_data))
            return redirect("admin:site_invitations")
    except Problem as problem:
        add_to_form(form, problem)
    about = f"Each address gets a link of its own, which works once, for {invitations.DEFAULT_DAYS} days."
    if not invitations.sends_mail():
        about += " This server has no mail server set, so its mails only go to a folder. Make a link instead."
    return _show(site, request, "form", "Invite by mail", form=form, button="Invite", about=about)


def _report(request: HttpRequest, invited: invitations.Invited) -> None:
    count, level = len(invited.made), messages.SUCCESS if invited.made else messages.WARNING
    messages.add_message(request, level, f"{count} invitation{pluralize(count)} will be mailed.")
    for listed, reason in invited.skipped[:_SKIPPED_SHOWN]:
        messages.warning(request, f"Skipped “{listed}”. {reason}")
    if more := len(invited.skipped[_SKIPPED_SHOWN:]):
        messages.warning(request, f"Skipped {more} more.")


def _make_link(site: AdminSite, request: HttpRequest) -> HttpResponse:
    form = site_forms.LinkForm(_data(request))

    def make() -> str:
        invitations.make_link(staff=staff_of(request), **form.cleaned_data)
        return "The link is made. It is the first in the list."

    if _submit(request, form, make):
        return redirect("admin:site_invitations")
    about = "Anyone who has the link can make an account, until it is used up, expires or is revoked."
    return _show(site, request, "form", "Make a link", form=form, button="Make the link", about=about)


@require_POST
def _revoke(request: HttpRequest, key: UUID) -> HttpResponse:
    invitations.revoke(staff=staff_of(request), invitation_id=key)
    messages.success(request, "The invitation is revoked. Any accounts that it has made stay.")
    return redirect("admin:site_invitations")
