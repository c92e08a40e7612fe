"""Turning every error into a problem response, whether our code, DRF or Django raised it."""

import logging
from collections.abc import Iterator
from typing import Any

import orjson
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from rest_framework import exceptions

from perudo_api.common import problems
from perudo_api.common.database.transactions import StatementFailed
from perudo_api.common.problems import Problem

logger = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
_TRY_AGAIN = "The server could not store this, through no fault of yours. Send the same request again in a moment."


def problem_response(problem: Problem) -> HttpResponse:
    response = HttpResponse(orjson.dumps(problem.as_json()), status=problem.status, content_type=MEDIA_TYPE)
    response["Cache-Control"] = "no-store"
    if problem.status == 401:
        response["WWW-Authenticate"] = "Bearer"
    if problem.retry_after is not None:
        response["Retry-After"] = str(problem.retry_after)
    return response


def handle(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    """DRF's exception handler. Any other exception is logged by Django, and answered by `server_error`."""
    match error:
        case Problem():
            return problem_response(error)
        case exceptions.ValidationError():
            errors: dict[str, list[str]] = {}
            for field, message in _flatten(error.detail, ()):
                errors.setdefault(field, []).append(message)
            return problem_response(problems.invalid(errors))
        case exceptions.NotAuthenticated():
            return problem_response(problems.unauthenticated("Sign in, and send `Authorization: Bearer TOKEN`."))
        case exceptions.MethodNotAllowed():
            allowed = ", ".join(method for method in context["view"].allowed_methods if method != "OPTIONS")
            return problem_response(Problem(405, "method_not_allowed", f"This path takes {allowed}."))
        case OperationalError() | InterfaceError():
            logger.warning("The database failed: %s", " ".join(str(error).split()))
            return problem_response(problems.unavailable())
        case StatementFailed():
            logger.warning("A statement failed: %s", " ".join(str(error).split()))
            return problem_response(Problem(503, "unavailable", _TRY_AGAIN, retry_after=2))
    return None


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    cause = {"DisallowedHost": "Its Host header is not a host name.", "TooManyFieldsSent": "Its query is too long."}
    message = cause.get(type(exception).__name__, "It cannot be read.")
    return problem_response(problems.invalid_field("request", message))


def no_such_path(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem_response(problems.not_found("There is nothing at this path. /api/docs lists the routes."))


def server_error(request: HttpRequest) -> HttpResponse:
    detail = "The server failed, through no fault of yours. Try again later."
    return problem_response(Problem(500, "server_error", detail))


def _flatten(detail: Any, path: tuple[object, ...]) -> Iterator[tuple[str, str]]:
    """Yield each message with the dotted path of its field."""
    if isinstance(detail, dict):
        for key, inner in detail.items():
            yield from _flatten(inner, path if key == "non_field_errors" else (*path, key))
    elif isinstance(detail, list):
        for inner in detail:
            yield from _flatten(inner, path)
    else:
        yield ".".join(map(str, path)) or "body", str(detail)
