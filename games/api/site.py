"""What a client needs to know about this site: its name, its ways in, its pages and its banner."""

from typing import Annotated, TypedDict

from django.conf import settings
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.views import OpenView
from accounts.models import SiteText
from accounts.registration import find_site_invitation
from games.lobby.seats import no_such_invitation
from games.models import Heartbeat, Role
from games.site import texts
from games.site.invitations import sends_mail
from perudo_api.common.api.fields import NoFields
from perudo_api.common.api.schema import schema_of
from perudo_api.common.api.views import PrivateView, is_stranger
from perudo_api.common.error_texts import ErrorText
from perudo_api.common.json_types import Choices, Timestamp, format_time
from perudo_api.common.languages import LANGUAGES
from perudo_api.common.problems import not_found
from perudo_api.outbox import daily_limit

FEATURES = ("guests", "mail", "play_by_mail", "web_push", "firebase_push")


class SiteTextJson(TypedDict):
    texts: Annotated[dict[str, str], "Plain text, by language. It has at least one, but may lack yours."]
    updated_at: Timestamp


class SiteJson(TypedDict):
    name: str
    registration: Annotated[str, Choices(settings.REGISTRATION_MODES)]
    version: str
    languages: list[str]
    features: Annotated[list[Annotated[str, Choices(FEATURES)]], "Those that are on."]
    pages: Annotated[list[Annotated[str, Choices(SiteText.PAGES)]], "Those that have been written."]
    banner: Annotated[SiteTextJson | None, "Under `invite`, only for those who are signed in."]
    mail_delayed: Annotated[bool, "The site is so near its daily limit that sign-in links wait."]


class SiteInvitationJson(TypedDict):
    email: Annotated[str | None, "The address that it was mailed to. Null for a link that anyone may use."]
    expires_at: Timestamp


class SiteView(PrivateView):
    permission_classes = (AllowAny,)
    open_to_strangers = open_to_the_banned = True

    @extend_schema("get_site", responses=schema_of(SiteJson))
    def get(self, request: Request) -> Response:
        """Get the site's name, who may register, and what is turned on."""
        NoFields.read(request.query_params)
        written = set(texts.published().values_list("name", flat=True))  # Without the pages' long texts.
        shown = SiteText.BANNER in written and not is_stranger(request)
        banner = texts.published().filter(name=SiteText.BANNER).first() if shown else None
        body: SiteJson = {
            "name": settings.SITE_NAME,
            "registration": settings.REGISTRATION,
            "version": str(settings.SPECTACULAR_SETTINGS["VERSION"]),
            "languages": list(LANGUAGES),
            "features": _features(),
            "pages": [name for name in SiteText.PAGES if name in written],
            "banner": _text_json(banner) if banner else None,
            "mail_delayed": daily_limit.delays_answers(),
        }
        return Response(body)


class PageView(OpenView):
    open_to_strangers = True

    @extend_schema("get_site_page", responses=schema_of(SiteTextJson))
    def get(self, request: Request, name: str) -> Response:
        """Read the `terms`, `privacy` or `contact` page. A line that starts with `# ` is a heading."""
        if name.lower() in SiteText.PAGES and (page := texts.published().filter(name=name.lower()).first()):
            return Response(_text_json(page))
        raise not_found(ErrorText("unknown_page", "This site has no such page."))


class SiteInvitationView(OpenView):
    open_to_strangers = True

    @extend_schema("get_site_invitation", responses=schema_of(SiteInvitationJson))
    def get(self, request: Request, code: str) -> Response:
        """Check an administrator's invitation, whose link is `/invite/{code}`. `POST /accounts` uses it."""
        if not (found := find_site_invitation(code)):
            raise no_such_invitation()
        return Response(SiteInvitationJson(email=found.address or None, expires_at=format_time(found.expires_at)))


def _text_json(row: SiteText) -> SiteTextJson:
    return {"texts": row.texts, "updated_at": format_time(row.updated_at)}


def _features() -> list[str]:
    on = {
        "guests": settings.REGISTRATION == "open",
        "mail": sends_mail(),
        "play_by_mail": sends_mail() and _receives_mail(),
        "web_push": True,
        "firebase_push": bool(settings.FCM_CREDENTIALS),
    }
    return [name for name in FEATURES if on[name]]


def _receives_mail() -> bool:
    configured = settings.MAIL_ACCOUNT or settings.MAIL_WEBHOOK_SECRET
    return bool(configured) or Heartbeat.objects.filter(role=Role.LISTENER).exists()
