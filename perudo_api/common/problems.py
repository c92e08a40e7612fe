"""The exception for a refused request. The API, the mail handler and the dashboard each present it in their own way."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Annotated, Any, NotRequired, TypedDict

from perudo_api.common.error_texts import ErrorText, as_error_text, untranslated
from perudo_api.common.json_types import Choices, Timestamp

CODES = [
    *("invalid", "unauthenticated", "forbidden", "banned", "not_found", "method_not_allowed", "too_slow", "too_large"),
    *("stale_turn", "not_your_turn", "not_playing", "game_not_active", "game_not_finished", "game_full"),
    *("already_started", "too_few_players", "not_offered", "player_present", "no_vacation_left", "address_in_use"),
    *("bid_too_low", "bid_too_high", "aces_cannot_open", "face_locked", "no_bid_to_call", "calza_not_allowed"),
    *("already_appealed", "palifico_not_allowed", "key_in_use", "key_reused", "rate_limited", "unavailable"),
    *("tournament_full", "tournament_over", "club_full", "club_closed", "server_error"),
]
REASONS = [
    "muted",
    "unreliable",
    "turned_away",
    "seated",
    "unknown_player",
    "no_password",
    "only_way_in",
    "barred_name",
    "not_a_member",
    *("missing_scope", "email_protected", "too_many_tokens", "too_many_apps"),
    *("too_many_owned_clubs", "too_many_clubs", "too_many_invitations", "too_many_tournaments"),
    *("program_offline", "program_refused", "too_many_duels", "too_many_programs"),
    *("no_guests", "invitation_needed", "bad_invitation"),
]


class FieldErrorJson(TypedDict):
    field: Annotated[str, "A nested field has a dotted path."]
    code: Annotated[str, "Stable. GET /errors lists them, and more may come."]
    detail: str
    values: Annotated[dict[str, Any], "Every figure and name in `detail`."]


class ProblemJson(TypedDict):
    type: str
    title: str
    status: int
    code: Annotated[str, Choices(CODES), "Stable. More may come."]
    detail: Annotated[str, "What to do next, in words for a player, in the language of the request."]
    detail_code: NotRequired[Annotated[str, "Stable, and names the sentence in `detail`. GET /errors lists them."]]
    values: NotRequired[Annotated[dict[str, Any], "With `detail_code`: every figure and name in `detail`."]]
    reason: NotRequired[
        Annotated[str, Choices(REASONS), "Tells some refusals with the same `code` apart. More may come."]
    ]
    until: NotRequired[Annotated[Timestamp, "With the reason `muted`: when that ends."]]
    turn: NotRequired[Annotated[int, "With `stale_turn`: the game's current turn."]]
    errors: NotRequired[
        Annotated[dict[str, list[str]], "With `invalid`: messages by field. A nested field has a dotted path."]
    ]
    field_errors: NotRequired[Annotated[list[FieldErrorJson], "With `invalid`: the same, each with its own code."]]


class Problem(Exception):
    """`code` is stable; `detail` tells a person what to do next; `extra` are further fields of the response."""

    language = ""  # The account's, if the refusal comes before the request is signed in.

    def __init__(
        self, status: int, code: str, detail: ErrorText, *, retry_after: int | None = None, **extra: Any
    ) -> None:
        super().__init__(detail)
        self.status = status
        self.code = code
        self.detail = detail
        self.retry_after = retry_after
        self.extra = extra

    def as_json(self) -> ProblemJson:
        """Return it in the form of RFC 9457."""
        coded = _code_and_values(self.detail, "detail_code") if getattr(self.detail, "detail_code", "") else {}
        further = coded | self.extra
        return {
            "type": "about:blank",
            "title": HTTPStatus(self.status).phrase,
            "status": self.status,
            "code": self.code,
            "detail": str(self.detail),
            **further,  # type: ignore[typeddict-item]
        }


def _code_and_values(text: str, key: str) -> Any:
    coded = as_error_text(text)
    return {key: coded.detail_code or "invalid", "values": coded.values_json()}


def summary_of(faults: Sequence[FieldErrorJson]) -> tuple[str, dict[str, list[str]]]:
    """Return the `detail` and the `errors` of a problem with these field errors."""
    errors: dict[str, list[str]] = {}
    for fault in faults:
        errors.setdefault(fault["field"], []).append(fault["detail"])
    return " ".join(f"{field}: {' '.join(texts)}" for field, texts in errors.items()), errors


def invalid(errors: Mapping[str, Sequence[ErrorText]], **extra: Any) -> Problem:
    faults: list[FieldErrorJson] = [
        {"field": field, "detail": str(text)} | _code_and_values(text, "code")
        for field, texts in errors.items()
        for text in texts
    ]
    detail, by_field = summary_of(faults)
    return Problem(400, "invalid", untranslated(detail), errors=by_field, field_errors=faults, **extra)


def invalid_field(field: str, message: ErrorText, **extra: Any) -> Problem:
    return invalid({field[:200]: [message]}, **extra)


def unauthenticated(detail: ErrorText) -> Problem:
    return Problem(401, "unauthenticated", detail)


def forbidden(detail: ErrorText, **extra: Any) -> Problem:
    return Problem(403, "forbidden", detail, **extra)


def not_found(detail: ErrorText) -> Problem:
    return Problem(404, "not_found", detail)


def conflict(code: str, detail: ErrorText, **extra: Any) -> Problem:
    return Problem(409, code, detail, **extra)


def key_in_use() -> Problem:
    detail = ErrorText("key_in_use", "The first request with this key is still running. Try again in a moment.")
    return conflict("key_in_use", detail)


def key_reused() -> Problem:
    detail = ErrorText("key_reused", "This Idempotency-Key went with another request. Use a new one.")
    return Problem(422, "key_reused", detail)


def too_large(limit: int) -> Problem:
    detail = ErrorText("too_large", "The request's body is over {most} KiB. Send less.", most=limit // 1024)
    return Problem(413, "too_large", detail)


def rate_limited(detail: ErrorText, retry_after: int, **extra: Any) -> Problem:
    return Problem(429, "rate_limited", detail, retry_after=retry_after, **extra)


def unavailable() -> Problem:
    detail = ErrorText(
        "database_unavailable",
        "The server cannot reach its database. Send the same request again in a moment. Clocks are stopped.",
    )
    return Problem(503, "unavailable", detail, retry_after=2)
