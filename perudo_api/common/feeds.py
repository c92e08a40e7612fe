"""Streams and long polls, as a view sees them: what it returns to keep a response open, and how a writer wakes it.

A notification only makes a feed read its rows again, so one that is lost or repeated loses and repeats no data.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, NotRequired, TypedDict

import orjson
from django.db import transaction
from django.http import HttpResponse

from perudo_api.common.database.reading import run
from perudo_api.common.error_catalogue import in_language
from perudo_api.common.languages import LANGUAGES
from perudo_api.common.problems import Problem

CHANNEL = "perudo"


class EndFrameJson(TypedDict):
    type: Literal["end"]
    code: str
    detail: str
    detail_code: NotRequired[str]
    values: NotRequired[dict[str, Any]]


class Feed(ABC):
    """`topics` may change with each poll. `more` means that the last poll left frames for the next one."""

    topics: set[str]
    more = False
    language = LANGUAGES[0]  # Of the frame that ends it.

    @abstractmethod
    def poll(self) -> bytes:
        """Return the frames that are new. A Problem ends the stream."""


@dataclass(frozen=True, slots=True)
class Follow:
    """Set it as `follow` on a response to keep that open.

    With a `feed`, the response is a stream. Without, it is a long poll: the request runs again at each notification.
    """

    owner: str
    topics: set[str]
    feed: Feed | None = None
    seconds: float = 0


def frame(data: Mapping[str, Any], *, name: str = "", number: int | str | None = None) -> bytes:
    head = (f"event: {name}\n" if name else "") + ("" if number is None else f"id: {number}\n")
    return head.encode() + b"data: " + orjson.dumps(data) + b"\n\n"


def end_frame(problem: Problem, language: str) -> bytes:
    body = in_language(problem.as_json(), language)
    end = EndFrameJson(type="end", code=problem.code, detail=body["detail"])
    if "detail_code" in body:
        end["detail_code"], end["values"] = body["detail_code"], body["values"]
    return frame(end, name="end")


def stream_response(feed: Feed, owner: str) -> HttpResponse:
    """Under WSGI, which ignores `follow`, only the first frames are sent, and the client reconnects for more."""
    response = HttpResponse(b"retry: 2000\n\n" + feed.poll(), content_type="text/event-stream")
    response["Cache-Control"] = "private, no-store, no-transform"
    response["X-Accel-Buffering"] = "no"
    response.follow = Follow(owner, feed.topics, feed)  # type: ignore[attr-defined]
    return response


def notify(topic: str) -> None:
    """Send a NOTIFY with the commit, so that it cannot be lost. That takes a database-wide lock, so use it rarely."""
    run("SELECT pg_notify(%s, %s)", CHANNEL, topic)


def notify_after_commit(topic: str, version: int) -> None:
    """Use this for frequent changes. A crash can lose it, so LIVE_VERSIONS must be able to read the topic's version."""
    transaction.on_commit(lambda: _senders[-1](topic, version), robust=True)


@contextmanager
def changes_sent_by(send: Callable[[str, int], None]) -> Iterator[None]:
    """While this is open, `notify_after_commit` in any thread calls `send`, and runs no statement of its own."""
    _senders.append(send)
    try:
        yield
    finally:
        _senders.remove(send)


_senders: list[Callable[[str, int], None]] = [lambda topic, version: notify(f"{topic} {version}")]
