"""`GET /metrics`, for Prometheus. It does not exist until the operator sets a token."""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache

from perudo_api.common.api.errors import respond
from perudo_api.common.problems import unauthenticated


@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        raise Http404
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not constant_time_compare(token.strip(), settings.METRICS_TOKEN):
        return respond(unauthenticated("Send `Authorization: Bearer TOKEN`, with the server's PERUDO_METRICS_TOKEN."))
    from perudo_api.operations.gauges import exposition  # noqa: PLC0415 (only a server with metrics loads them)

    return HttpResponse(exposition(), content_type="text/plain; version=0.0.4; charset=utf-8")
