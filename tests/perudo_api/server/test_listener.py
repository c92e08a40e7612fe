"""Polling wakes the waiters that have missed a NOTIFY, and no others."""

import asyncio
import socket
import struct
from concurrent.futures import ThreadPoolExecutor

import psycopg
import uvloop
from django.db import connection

from games.models import Game
from perudo_api.common.feeds import CHANNEL, notify_after_commit
from perudo_api.server import listener, notifier
from tests.support.match import rigged


def test_a_change_wakes_its_waiter_once_with_a_signal_or_without(transactional_db, ann, bo, monkeypatch):
    match, checks, versions = rigged(ann, bo), [], listener._versions
    monkeypatch.setattr(listener, "CHECK_SECONDS", 0.01)
    monkeypatch.setattr(listener, "_versions", lambda topics: checks.append(topics) or versions(topics))

    async def is_woken(waiter):
        enough = len(checks) + 3
        while len(checks) < enough:
            await asyncio.sleep(0.01)
        woken = waiter.is_set()
        waiter.clear()
        return woken

    async def scenario(thread):
        loop, listening, waiter = asyncio.get_running_loop(), listener.ChangeListener(thread), listener.Waiter()
        listening.subscribe(waiter, {f"game:{match.id}"})
        waiter.clear()
        tasks = [asyncio.create_task(listening._listen())]
        await waiter.wait()  # LISTEN has started.
        waiter.clear()
        await loop.run_in_executor(thread, match.play, "1x2")
        await waiter.wait()
        waiter.clear()
        tasks.append(asyncio.create_task(listening._poll_versions()))
        assert not await is_woken(waiter)
        await loop.run_in_executor(thread, lambda: Game.objects.update(chat_count=1))
        assert await is_woken(waiter)
        assert not await is_woken(waiter)

    with ThreadPoolExecutor(1) as thread:
        try:
            uvloop.run(asyncio.wait_for(scenario(thread), 60))
        finally:
            thread.submit(lambda: connection.close()).result()


def test_changes_that_come_together_reach_other_processes_in_one_statement(transactional_db, monkeypatch):
    monkeypatch.setattr(notifier, "PAUSE_SECONDS", 0.001)
    monkeypatch.setattr("django.db.transaction.on_commit", lambda send, robust: send())

    async def scenario():
        listening, waiter = listener.ChangeListener(None), listener.Waiter()
        listening.subscribe(waiter, {"game:a"})
        waiter.clear()
        task = asyncio.create_task(listening._listen())
        await waiter.wait()
        async with await psycopg.AsyncConnection.connect(autocommit=True, **listener.listen_parameters()) as other:
            await other.execute(f"LISTEN {CHANNEL}")
            heard = []
            for changes in ([("game:a", 1), ("game:b", 7), ("game:a", 3), ("game:a", 2)], [("game:c", 1)]):
                for change in changes:
                    notify_after_commit(*change)
                heard.append([each.payload async for each in other.notifies(stop_after=len(dict(changes)))])
        task.cancel()
        return heard

    assert uvloop.run(asyncio.wait_for(scenario(), 60)) == [["game:a 3", "game:b 7"], ["game:c 1"]]


def test_it_listens_again_after_a_reset_that_follows_unread_data(transactional_db, monkeypatch):
    connection.ensure_connection()
    direct, accepted = listener.listen_parameters(), []
    path = f"{connection.connection.info.host}/.s.PGSQL.{connection.connection.info.port}"
    monkeypatch.setattr(listener, "CHECK_SECONDS", 0.01)

    async def copy(reader, writer):
        while data := await reader.read(4096):
            writer.write(data)
        writer.close()

    async def proxy(from_client, to_client):
        accepted.append(to_client)
        from_server, to_server = await asyncio.open_unix_connection(path)
        await asyncio.gather(copy(from_client, to_server), copy(from_server, to_client))

    async def scenario():
        server = await asyncio.start_server(proxy, "127.0.0.1", 0)
        host, port = server.sockets[0].getsockname()
        monkeypatch.setattr(listener, "listen_parameters", lambda: direct | {"host": host, "port": port})
        listening, waiter = listener.ChangeListener(None), listener.Waiter()
        listening.subscribe(waiter, {"game:a"})
        waiter.clear()
        task = asyncio.create_task(listening._listen())
        await waiter.wait()
        waiter.clear()
        with accepted[0].get_extra_info("socket").dup() as copied:
            accepted[0].transport.abort()
            await accepted[0].wait_closed()
            copied.send(b"N")  # The start of a notice. Closing without lingering then sends a reset.
            copied.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        await waiter.wait()
        task.cancel()
        server.close()

    uvloop.run(asyncio.wait_for(scenario(), 20))
    assert len(accepted) == 2
