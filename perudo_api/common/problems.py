"""The way in which a service says no. Each door turns it into its own kind of answer."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any


class Problem(Exception):
    """`code` is stable; `detail` tells a person what to do next; `extra` are further members of the answer."""

    def __init__(self, status: int, code: str, detail: str, *, retry_after: int | None = None, **extra: Any) -> None:
        super().__init__(detail)
        self.status = status
        self.code = code
        self.detail = detail
        self.retry_after = retry_after
        self.extra = extra

    def as_json(self) -> dict[str, Any]:
        """The RFC 9457 form."""
        title = HTTPStatus(self.status).phrase
        known = {"type": "about:blank", "title": title, "status": self.status, "code": self.code, "detail": self.detail}
        return known | self.extra


def invalid(errors: Mapping[str, list[str]]) -> Problem:
    detail = " ".join(f"{field}: {' '.join(messages)}" for field, messages in errors.items())
    return Problem(400, "invalid", detail, errors=dict(errors))


def invalid_field(field: str, message: str) -> Problem:
    return invalid({field[:200]: [message]})


def unauthenticated(detail: str) -> Problem:
    return Problem(401, "unauthenticated", detail)


def forbidden(detail: str) -> Problem:
    return Problem(403, "forbidden", detail)


def not_found(detail: str) -> Problem:
    return Problem(404, "not_found", detail)


def conflict(code: str, detail: str, **extra: Any) -> Problem:
    return Problem(409, code, detail, **extra)


def too_large(limit: int) -> Problem:
    size = f"{limit // 2**20} MiB" if limit >= 2**20 else f"{limit // 1024} KiB"
    return Problem(413, "too_large", f"The request's body is over {size}. Send less.")


def rate_limited(detail: str, retry_after: int) -> Problem:
    return Problem(429, "rate_limited", detail, retry_after=retry_after)


def unavailable() -> Problem:
    detail = "The server cannot reach its database. Send the same request again in a moment. Clocks are stopped."
    return Problem(503, "unavailable", detail, retry_after=2)
