"""Giving each request an id, a line in the log and a place in the metrics."""

import logging
import random
import re
from collections.abc import Callable
from time import perf_counter

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

from perudo_api.common.logs import request_id, route_of

logger = logging.getLogger("perudo.requests")

Handler = Callable[[HttpRequest], HttpResponseBase]

_USABLE_ID = re.compile(r"[A-Za-z0-9._=-]{8,64}")
_METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}


def observe(get_response: Handler) -> Handler:
    count: Callable[[str, str, int, float], None] | None = None
    if settings.METRICS_TOKEN:  # Without one, the library is not even loaded.
        from perudo_api.common.request_metrics import count  # noqa: PLC0415

    def middleware(request: HttpRequest) -> HttpResponseBase:
        began, given = perf_counter(), request.META.get("HTTP_X_REQUEST_ID")
        name = given if given and _USABLE_ID.fullmatch(given) else f"{random.getrandbits(64):016x}"
        request.request_id = name  # type: ignore[attr-defined]  # Django logs a failure after we have returned.
        before = request_id.set(name)
        try:
            response = get_response(request)
            response["X-Request-ID"] = name
            seconds, method = perf_counter() - began, request.method if request.method in _METHODS else "OTHER"
            if count:
                count(method, route_of(request), response.status_code, seconds)
            if logger.isEnabledFor(logging.INFO):
                _log(request, method, response.status_code, seconds)
            return response
        finally:
            request_id.reset(before)

    return middleware


def _log(request: HttpRequest, method: str, status: int, seconds: float) -> None:
    route = route_of(request)
    fields = {"method": method, "route": route, "status": status, "ms": round(1000 * seconds, 1)}
    if request.resolver_match and route.startswith("/api/v1/games/<uuid:id>"):
        fields["game"] = str(request.resolver_match.kwargs["id"])
    logger.info("request", extra={"fields": fields})
