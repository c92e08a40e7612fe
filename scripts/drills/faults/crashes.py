"""Faults in which processes are killed, stopped or frozen."""

import signal
import socket
import time
from contextlib import AbstractContextManager

from perudo_api.cli.embedded.child import Child
from scripts.drills.faults.injector import Injector
from scripts.drills.site import ROLES, freeze, kill, processes, send, start

_CATCH_LOCK_SECONDS = 5
_HOLDS_A_GAME = """
    SELECT 1 FROM pg_stat_activity JOIN games_game ON games_game.xmax = backend_xid
    WHERE application_name = %s AND state = 'idle in transaction'
"""


def kill_a_process(drill: Injector, role: str) -> None:
    """Kill a subprocess of a node. The node must restart it."""
    below = processes(drill.rng.choice(drill.site.of(role)))[1:]
    send(signal.SIGKILL, drill.rng.sample(below, min(len(below), 1)))
    time.sleep(1)


def kill_a_node(drill: Injector, role: str) -> None:
    node = drill.rng.choice(drill.site.of(role))
    _kill_and_restart(drill, _random_duration(drill), node)


def kill_every_node(drill: Injector, role: str) -> None:
    _kill_and_restart(drill, drill.longer_than_a_turn, *drill.site.of(role))


def cut_the_power(drill: Injector) -> None:
    _kill_and_restart(drill, _random_duration(drill), *drill.site.nodes, drill.site.broker, drill.site.postgres)


def stop_a_node(drill: Injector, role: str) -> None:
    node, began = drill.rng.choice(drill.site.of(role)), time.monotonic()
    process = node.process
    node.stop()
    drill.journal.note("stopped", role=role, status=process and process.returncode, took=time.monotonic() - began)
    start(node)


def freeze_in_a_transaction(drill: Injector, role: str) -> None:
    """Suspend a node for longer than a turn, first trying to catch it while it holds a game's lock."""
    node, deadline = drill.rng.choice(drill.site.of(role)), time.monotonic() + _CATCH_LOCK_SECONDS
    targets, caught = processes(node), False
    with drill.site.connect() as connection:
        while not caught and time.monotonic() < deadline:
            send(signal.SIGCONT, targets)
            time.sleep(0.005)
            if connection.execute(_HOLDS_A_GAME, [node.name]).fetchone():
                send(signal.SIGSTOP, targets)
                time.sleep(0.05)
                caught = bool(connection.execute(_HOLDS_A_GAME, [node.name]).fetchone())
    targets += freeze(node)
    with _down(drill, drill.longer_than_a_turn, node):
        drill.journal.note("frozen", role=role, with_a_lock=caught)
    send(signal.SIGCONT, targets)


def kill_postgres(drill: Injector) -> None:
    kill(drill.site.postgres)
    with _down(drill, _random_duration(drill), drill.site.postgres):
        drill.probe("Postgres down", 503, drill.read)
    start(drill.site.postgres)


def freeze_postgres(drill: Injector) -> None:
    targets = freeze(drill.site.postgres)
    with _down(drill, _random_duration(drill), drill.site.postgres):
        drill.probe("Postgres frozen", 503, drill.read)
    send(signal.SIGCONT, targets)


def kill_broker(drill: Injector) -> None:
    kill(drill.site.broker)
    with _down(drill, _random_duration(drill), drill.site.broker):
        drill.probe("broker down", 201, drill.move)
    start(drill.site.broker)


def freeze_broker(drill: Injector) -> None:
    targets = freeze(drill.site.broker)
    with _down(drill, _random_duration(drill), drill.site.broker):
        drill.probe("broker frozen", 201, drill.move)
    send(signal.SIGCONT, targets)


def empty_broker(drill: Injector) -> None:
    """Flush the broker. The workers are suspended first, so that it has queued tasks to lose."""
    targets = freeze(*drill.site.of("worker"))
    time.sleep(1.5)
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(str(drill.site.folder.broker_socket))
        connection.sendall(b"FLUSHALL\r\n")
        assert connection.recv(16).startswith(b"+OK")
    send(signal.SIGCONT, targets)


def _kill_and_restart(drill: Injector, seconds: float, *children: Child) -> None:
    kill(*children)
    with _down(drill, seconds, *children):
        time.sleep(seconds)
    start(*children)


def _random_duration(drill: Injector) -> float:
    return drill.longer_than_a_turn if drill.rng.random() < 0.15 else drill.rng.uniform(0.5, 3)


def _down(drill: Injector, seconds: float, *broken: Child) -> AbstractContextManager[None]:
    site = drill.site
    gone = {role for role in ROLES if all(node in broken for node in site.of(role))}
    if "web" in gone or site.postgres in broken:
        return drill.lasting(seconds, outage_of="web")
    return drill.lasting(seconds, outage_of="worker" if gone & {"worker", "beat"} or site.broker in broken else None)
