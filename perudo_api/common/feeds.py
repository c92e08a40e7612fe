"""What a view hands to the gateway in order to keep answering, and how a writer wakes it.

A signal only says "look again". A feed then reads rows, so a signal that is lost or repeated loses and repeats nothing.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import orjson
from django.db import transaction
from django.http import HttpResponse

from perudo_api.common.database.reading import run

CHANNEL = "perudo"


class Feed(ABC):
    """`topics` may change with each poll. `more` says that the last poll left some for the next."""

    topics: set[str]
    more = False

    @abstractmethod
    def poll(self) -> bytes:
        """Return the frames that are new. A Problem ends the stream."""


@dataclass(frozen=True, slots=True)
class Follow:
    """Set as `follow` on a response. With a feed it is a stream; without, the request is run again at each signal."""

    owner: str
    topics: set[str]
    feed: Feed | None = None
    seconds: float = 0


def frame(data: dict[str, Any], *, name: str = "", number: int | None = None) -> bytes:
    head = (f"event: {name}\n" if name else "") + ("" if number is None else f"id: {number}\n")
    return head.encode() + b"data: " + orjson.dumps(data) + b"\n\n"


def stream_response(feed: Feed, owner: str) -> HttpResponse:
    """A server that cannot follow it sends just this first part, and the client comes back for more."""
    response = HttpResponse(b"retry: 2000\n\n" + feed.poll(), content_type="text/event-stream")
    response["Cache-Control"] = "private, no-store, no-transform"
    response["X-Accel-Buffering"] = "no"
    response.follow = Follow(owner, feed.topics, feed)  # type: ignore[attr-defined]
    return response


def notify(topic: str) -> None:
    """Sent with the commit, so it is never lost. That takes a lock on the whole database: it is for rare things."""
    run("SELECT pg_notify(%s, %s)", CHANNEL, topic)


def notify_after_commit(topic: str, version: int) -> None:
    """For frequent things. A crash can lose it, so LIVE_VERSIONS must be able to read the topic's version."""
    transaction.on_commit(lambda: notify(f"{topic} {version}"), robust=True)
