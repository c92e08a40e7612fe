"""Slow requests of one kind cannot take the threads of another."""

import asyncio
import threading
from uuid import UUID

import pytest
from django.http import HttpResponse

from games.clocks.in_flight import tracker
from perudo_api.server.gateway import Gateway
from perudo_api.server.thread_pool import ThreadPool

LOCKED = UUID(int=1)
MOVE, READ, SIGN_IN = f"POST /api/v1/games/{UUID(int=2)}/moves", "GET /api/v1/me", "POST /api/v1/tokens"


@pytest.mark.parametrize(
    ("slow", "unaffected"),
    [
        ("GET /api/v1/me/export", [MOVE, READ, SIGN_IN, "POST /readyz/probe"]),
        ("POST /api/v1/accounts", [MOVE, READ, "POST /readyz/probe"]),
        ("PUT /api/v1/me/vacation", [MOVE, SIGN_IN, "POST /readyz/probe"]),
        (f"POST /api/v1/games/{LOCKED}/moves", [MOVE, READ, "POST /readyz/probe"]),
        (f"POST /api/v1/games/{LOCKED}/chat", [MOVE, READ]),
    ],
)
def test_twenty_that_hang_hold_up_no_other_kind(db, slow, unaffected):
    gateway, released = Gateway(ThreadPool()), threading.Event()
    gateway.get_response = lambda request: HttpResponse(request.path in slow.split() and released.wait(60))

    async def call(line):
        method, path = line.split()
        sent = []

        async def receive():
            return {"type": "http.request"}

        async def send(message):
            sent.append(message)

        await gateway({"type": "http", "method": method, "path": path, "headers": []}, receive, send)
        return sent[0]["status"]

    async def scenario():
        hanging = [asyncio.create_task(call(slow)) for _ in range(20)]
        await asyncio.sleep(0.05)
        try:
            for line in unaffected:
                assert await asyncio.wait_for(call(line), 20) == 200
            assert list(tracker.report().in_flight) == [str(LOCKED)] * slow.endswith("/moves")
            assert not any(task.done() for task in hanging)
        finally:
            released.set()
        assert await asyncio.gather(*hanging) == [200] * 20

    asyncio.run(scenario())
