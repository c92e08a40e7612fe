"""Turning every error into a problem response, whether our code, DRF or Django raised it."""

import logging
from typing import Any

import orjson
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from rest_framework import exceptions
from rest_framework.request import Request

from perudo_api.common import problems
from perudo_api.common.api.field_errors import flatten
from perudo_api.common.database.transactions import StatementFailed
from perudo_api.common.error_catalogue import in_language
from perudo_api.common.error_texts import ErrorText
from perudo_api.common.languages import LANGUAGES, accepted_language
from perudo_api.common.problems import Problem
from perudo_api.common.service_log import database_log

logger = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
_TRY_AGAIN = ErrorText(
    "not_stored", "The server could not store this, through no fault of yours. Send the same request again in a moment."
)
_UNREADABLE = {
    "DisallowedHost": ErrorText("bad_host", "Its Host header is not a host name."),
    "TooManyFieldsSent": ErrorText("query_too_long", "Its query is too long."),
}


def language_of(request: HttpRequest | Request, account_language: str = "") -> str:
    """Return the language that the request asks for, or else its account's. It never reads the database."""
    if not request.path_info.startswith("/api/"):
        return LANGUAGES[0]
    user = getattr(request, "_user", None)  # Reading `user` would authenticate, if that has not been done.
    otherwise = account_language or getattr(user, "language", LANGUAGES[0])
    return accepted_language(request.META.get("HTTP_ACCEPT_LANGUAGE", ""), otherwise)


def problem_response(problem: Problem, language: str = LANGUAGES[0]) -> HttpResponse:
    body = orjson.dumps(in_language(problem.as_json(), language))
    response = HttpResponse(body, status=problem.status, content_type=MEDIA_TYPE)
    response["Content-Language"] = language
    response["Cache-Control"] = "no-store"
    if problem.status == 401:
        response["WWW-Authenticate"] = "Bearer"
    if problem.retry_after is not None:
        response["Retry-After"] = str(problem.retry_after)
    return response


def handle(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    """DRF's exception handler. Any other exception is logged by Django, and answered by `server_error`."""
    if problem := _as_problem(error, context):
        return problem_response(problem, language_of(context["request"], problem.language))
    return None


def _as_problem(error: Exception, context: dict[str, Any]) -> Problem | None:
    match error:
        case Problem():
            return error
        case exceptions.ValidationError():
            errors: dict[str, list[ErrorText]] = {}
            for field, message in flatten(error.detail):
                errors.setdefault(field, []).append(message)
            return problems.invalid(errors)
        case exceptions.NotAuthenticated():
            detail = ErrorText("not_signed_in", "Sign in, and send `Authorization: Bearer TOKEN`.")
            return problems.unauthenticated(detail)
        case exceptions.MethodNotAllowed():
            allowed = [method for method in context["view"].allowed_methods if method != "OPTIONS"]
            detail = ErrorText("method_not_allowed", "This path takes {allowed}.", allowed=allowed)
            return Problem(405, "method_not_allowed", detail)
        case OperationalError() | InterfaceError():
            database_log.failed(error)
            return problems.unavailable()
        case StatementFailed():
            logger.warning("A statement failed: %s", " ".join(str(error).split()))
            return Problem(503, "unavailable", _TRY_AGAIN, retry_after=2)
    return None


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    cause = _UNREADABLE.get(type(exception).__name__) or ErrorText("unreadable", "It cannot be read.")
    return problem_response(problems.invalid_field("request", cause), language_of(request))


def no_such_path(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = ErrorText("unknown_path", "There is nothing at this path. /api/docs lists the routes.")
    return problem_response(problems.not_found(detail), language_of(request))


def server_error(request: HttpRequest) -> HttpResponse:
    detail = ErrorText("server_error", "The server failed, through no fault of yours. Try again later.")
    return problem_response(Problem(500, "server_error", detail), language_of(request))
