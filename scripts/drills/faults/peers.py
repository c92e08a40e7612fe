"""Faults in which clients, or the receivers of notifications, use more than their share."""

import smtplib
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx

from scripts.drills.client import TIMEOUT_SECONDS, Client
from scripts.drills.crowd import MOST, crowd
from scripts.drills.faults.injector import HANG_SECONDS, Injector
from scripts.drills.mail import HANGING_DOMAIN
from scripts.drills.site import Node
from scripts.drills.webhooks import Receiver

_PROMPT_SECONDS = 10  # For another player's notification. The server waits 20 s for a relay that hangs.
_SLOW_CONNECTIONS = 300  # Of each kind, to each node.
_UNREAD_STREAMS = 50  # A network's quota, which a drill lifts.
_HEAD = "HTTP/1.1\r\nHost: 127.0.0.1\r\n"


def flood_http(drill: Injector) -> None:
    with ExitStack() as stack:
        for node in drill.site.of("web"):
            stack.enter_context(crowd(node.port, MOST))
        with drill.lasting():
            drill.probe("idle HTTP connections", 201, drill.move)


def flood_smtp(drill: Injector) -> None:
    with ExitStack() as stack:
        for node in drill.site.of("smtp"):
            stack.enter_context(crowd(node.port, 1000))
        with drill.lasting():
            _expect_a_greeting(drill, "idle SMTP connections")


def be_slow_clients(drill: Injector) -> None:
    """Send headers, bodies and SMTP commands a byte a second, and open streams without reading them."""
    [game] = drill.site.rows("SELECT id FROM games_game ORDER BY seq DESC LIMIT 1")
    habits = [
        (_SLOW_CONNECTIONS, f"GET /api/v1/games {_HEAD}X-Slow: ", "a"),
        (_SLOW_CONNECTIONS, f"POST /api/v1/accounts {_HEAD}Content-Length: 1000\r\n\r\n", " "),
        (_UNREAD_STREAMS, f"GET /api/v1/games/{game['id']}/stream {_HEAD}Last-Event-ID: 0\r\n\r\n", ""),
    ]
    with ExitStack() as stack:
        for node in drill.site.of("web"):
            for habit in habits:
                stack.enter_context(crowd(node.port, *habit))
        for node in drill.site.of("smtp"):
            stack.enter_context(crowd(node.port, _SLOW_CONNECTIONS, "EHLO ", "a"))
        with drill.lasting():
            drill.probe("slow clients", 201, drill.move)
            _expect_a_greeting(drill, "slow clients")


def answer_webhooks_slowly(drill: Injector) -> None:
    """Five players queue deliveries to ten slow webhooks each. That must not delay others, or earn them time."""
    *slow, other = [drill.context.client().sign_up() for _ in range(6)]

    def subscribe(player: Client) -> list[str]:
        urls = [receiver.url(player.user, n, slow=player in slow) for n in range(10 if player in slow else 1)]
        return [player.call("POST", "/me/endpoints", {"channel": "webhook", "url": url})["id"] for url in urls]

    def unsubscribe(player: Client, endpoints: list[str]) -> None:
        for endpoint in endpoints:
            player.retry("DELETE", f"/me/endpoints/{endpoint}")

    with Receiver(drill.journal) as receiver, ThreadPoolExecutor(6) as pool:
        endpoints = list(pool.map(subscribe, [*slow, other]))
        list(pool.map(lambda player: drill.resign(player, drill.open_game(player)), slow * 4))
        idle, others = drill.open_game(slow[0]), drill.open_game(other)
        during = "slow webhooks"
        drill.expect(during, "another player's turn notice", lambda: other.user in receiver.reached, _PROMPT_SECONDS)
        drill.resign(other, others)
        drill.expect_a_timeout(during, idle)
        list(pool.map(unsubscribe, [*slow, other], endpoints))


def hang_the_relay(drill: Injector) -> None:
    """A host invites eleven addresses on which the relay hangs. Other players' turn mails must still go out."""
    mail, host = drill.context.mail, drill.context.client()
    drill.context.sign_up_with_mail(host, f"host{uuid.uuid4().hex[:8]}")
    game = drill.open_game(host, seats=12, bots=[], auto_start=False)
    with mail.hanging(), drill.lasting():
        for _ in range(11):
            host.call("POST", f"/games/{game}/invitations", {"email": f"{uuid.uuid4().hex}@{HANGING_DOMAIN}"})
        drill.expect("a relay that hangs", "an invitation", lambda: mail.hung)
        time.sleep(1)  # For the other invitations to take what senders they can.
        before = mail.turn_mails
        drill.expect("a relay that hangs", "a turn mail", lambda: mail.turn_mails > before, _PROMPT_SECONDS)
    host.call("POST", f"/games/{game}/cancel")
    drill.journal.note("cancelled", game=game)


def export_in_a_burst(drill: Injector) -> None:
    """Keep eight exports running on each web node, by the players with the most games."""
    tables = sorted(drill.context.tables, key=lambda table: -table.played)
    players, until = [client for table in tables for client in table.clients], time.time() + drill.longer_than_a_turn
    jobs = [(players[n % len(players)], node) for n in range(8) for node in range(len(drill.site.of("web")))]

    def export(player: Client, node: int) -> None:
        while time.time() < until:
            with suppress(httpx.TransportError):
                player.once("GET", "/me/export", node=node, timeout=HANG_SECONDS)
            time.sleep(0.2)

    with ThreadPoolExecutor(len(jobs)) as pool:
        exports = [pool.submit(export, *job) for job in jobs]
        time.sleep(1)
        drill.probe("a burst of exports", 201, drill.move)
    for done in exports:
        done.result()


def _expect_a_greeting(drill: Injector, during: str) -> None:
    def greets(node: Node) -> bool:
        with suppress(OSError), smtplib.SMTP("127.0.0.1", node.port, "mail", TIMEOUT_SECONDS):
            return True
        return False

    time.sleep(1)  # For the listeners to accept the crowd first.
    drill.expect(during, "an SMTP greeting", lambda: all(map(greets, drill.site.of("smtp"))), _PROMPT_SECONDS)
