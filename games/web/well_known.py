"""Files for other programs: robots.txt, security.txt (RFC 9116), and those that let an app open the site's links."""

from collections import defaultdict
from datetime import timedelta

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from django.utils import timezone
from django.views.decorators.http import require_safe

from perudo_api.common.languages import LANGUAGES

# The first segments of the links that hold a secret, and of the pages that are of no use in a search engine.
_NOT_INDEXED = ("address", "admin", "authorize", "delete", "invite", "join", "reset", "signin", "unsubscribe", "verify")
# An app is not given the pages that confirm something, or the consent page, which it opens in a browser itself.
_APP_LINKS = ("clubs", "games", "invite", "join", "players", "signin", "tournaments")
_SECURITY_TXT_LIFE = timedelta(days=180)


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    paths = [""] if settings.REGISTRATION == "invite" else _NOT_INDEXED
    return _text("User-agent: *", *(f"Disallow: /{start}" for start in paths))


@require_safe
def security(request: HttpRequest) -> HttpResponse:
    if not settings.SECURITY_CONTACTS:
        raise Http404
    uris = (one if one.startswith(("https://", "mailto:")) else f"mailto:{one}" for one in settings.SECURITY_CONTACTS)
    return _text(
        *(f"Contact: {uri}" for uri in uris),
        f"Expires: {timezone.now() + _SECURITY_TXT_LIFE:%Y-%m-%d}T00:00:00Z",
        f"Preferred-Languages: {', '.join(LANGUAGES)}",
    )


@require_safe
def apple_apps(request: HttpRequest) -> HttpResponse:
    if not (apps := settings.APPLE_APPS):
        raise Http404
    details = {"appIDs": apps, "components": [{"/": f"/{start}/*"} for start in _APP_LINKS]}
    return JsonResponse({"applinks": {"details": [details]}, "webcredentials": {"apps": apps}})


@require_safe
def android_apps(request: HttpRequest) -> HttpResponse:
    if not settings.ANDROID_APPS:
        raise Http404
    fingerprints = defaultdict(list)
    for package, digits in (app.split("=") for app in settings.ANDROID_APPS):
        fingerprints[package].append(bytes.fromhex(digits.replace(":", "")).hex(":").upper())
    statements = [
        {
            "relation": [f"delegate_permission/common.{name}" for name in ("handle_all_urls", "get_login_creds")],
            "target": {"namespace": "android_app", "package_name": package, "sha256_cert_fingerprints": known},
        }
        for package, known in fingerprints.items()
    ]
    return JsonResponse(statements, safe=False)


def _text(*lines: str) -> HttpResponse:
    return HttpResponse("".join(f"{line}\n" for line in lines), "text/plain; charset=utf-8")


urlpatterns = [
    path("robots.txt", robots),
    path(".well-known/security.txt", security),
    path(".well-known/apple-app-site-association", apple_apps),
    path(".well-known/assetlinks.json", android_apps),
]
